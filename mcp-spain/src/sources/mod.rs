//! Typed requests to each outside service, and the shapes of its replies.

pub(crate) mod bde;
pub(crate) mod boe;
pub(crate) mod catastro;
pub(crate) mod cnae;
pub(crate) mod ine;
pub(crate) mod vies;

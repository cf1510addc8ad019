//! One folder for each toolset, under its public name.

pub(crate) mod boe;
pub(crate) mod catastro;
pub(crate) mod cnae;
pub(crate) mod identifiers;
pub(crate) mod ine;
pub(crate) mod tax;
pub(crate) mod verifactu;

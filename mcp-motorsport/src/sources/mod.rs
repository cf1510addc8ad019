//! Typed questions to the outside services. No URL path leaves this layer.

pub(crate) mod f1db;
pub(crate) mod history;
mod jolpica;
pub(crate) mod openf1;
mod top_up;

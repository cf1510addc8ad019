//! The open data of the Agencia Estatal Boletín Oficial del Estado.

mod amendments;
pub(crate) mod citation;
mod client;
pub(crate) mod document;
pub(crate) mod gazette;
mod link;
pub(crate) mod markdown;
mod norm;
pub(crate) mod search;

pub(crate) use amendments::Amendments;
pub(crate) use client::{Boe, SERVICE};

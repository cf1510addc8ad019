//! The open data of the Agencia Estatal Boletín Oficial del Estado.

#[allow(dead_code)]
mod citation;
mod client;
#[allow(dead_code)]
mod document;
mod gazette;
mod markdown;
#[allow(dead_code)]
mod norm;
#[allow(dead_code)]
mod search;
mod xml;

use mcp_common::{Result, Setup, Toolset};

use client::Boe;

pub(crate) fn toolset(setup: &Setup) -> Result<Toolset> {
    let boe = Boe::new(setup)?;
    Ok(Toolset::new("boe", boe.clone(), Boe::gazette_tools() + Boe::document_tools()).with_check(
        "BOE",
        boe,
        Boe::check,
    ))
}

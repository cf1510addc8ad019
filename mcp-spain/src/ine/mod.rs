//! The statistics of the Instituto Nacional de Estadística.

mod catalogue;
mod chart;
mod client;
mod filters;
mod lookup;
mod municipality;
mod period;
mod report;
mod search;
mod series;
mod tools;
mod wire;

use mcp_common::{Result, Setup, Toolset};

pub(crate) use catalogue::CATALOGUE;
pub(crate) use client::Ine;
pub(crate) use period::{Month, Range, parse_span};

pub(crate) fn toolset(setup: &Setup) -> Result<Toolset> {
    let ine = Ine::new(setup)?;
    let tools = Ine::statistics_tools() + Ine::rent_tools();
    Ok(Toolset::new("ine", ine.clone(), tools).with_check("INE", ine, Ine::check))
}

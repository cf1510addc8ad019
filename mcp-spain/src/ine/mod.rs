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
    Ok(Toolset::new("ine", ine.clone(), Ine::statistics_tools()).with_check("INE", ine, Ine::check))
}

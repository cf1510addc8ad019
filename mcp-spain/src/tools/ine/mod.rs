//! The statistics of the Instituto Nacional de Estadística.

pub(crate) mod rent;
mod statistics;

use mcp_common::{Result, Setup, Toolset};

use crate::sources::ine::Ine;

pub(crate) fn toolset(setup: &Setup) -> Result<Toolset> {
    let ine = Ine::new(setup)?;
    Ok(Toolset::new("ine", ine.clone(), Ine::statistics_tools()).with_check("INE", ine, Ine::check))
}

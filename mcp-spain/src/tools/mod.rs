//! One folder for each toolset, under its public name.

mod boe;
mod catastro;
mod cnae;
mod identifiers;
mod ine;
mod tax;
mod verifactu;

use mcp_common::{Result, Setup, Toolset};

/// In the order in which their tools are listed.
pub(crate) fn toolsets(setup: &Setup) -> Result<Vec<Toolset>> {
    Ok(vec![
        boe::toolset(setup)?,
        tax::toolset(),
        verifactu::toolset(),
        identifiers::toolset(setup)?,
        catastro::toolset(setup)?,
        ine::toolset(setup)?,
        cnae::toolset(setup)?,
    ])
}

//! The `ine` toolset: INE's statistics, the Banco de España's mortgage rates, and rents updated by an index.

pub(crate) mod rent;
mod statistics;

use mcp_common::{Result, Setup, Toolset};

use crate::sources::bde::{self, Bde};
use crate::sources::boe::Amendments;
use crate::sources::ine::Ine;

const NAME: &str = "ine";

struct IneTools {
    ine: Ine,
    bde: Bde,
    /// Tells whether the law on rents has changed.
    amendments: Amendments,
}

pub(super) fn toolset(setup: &Setup) -> Result<Toolset> {
    let (ine, bde) = (Ine::new(setup)?, Bde::new(setup)?);
    let tools = IneTools { ine: ine.clone(), bde: bde.clone(), amendments: Amendments::new(setup)? };
    let groups = [IneTools::statistics_tools, IneTools::rent_tools];
    Ok(Toolset::new(NAME, tools, groups).with_check("INE", ine, Ine::check).with_check(bde::NAME, bde, Bde::check))
}

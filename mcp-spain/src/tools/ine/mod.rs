//! The `ine` toolset: INE's statistics, and rents updated by them.

pub(crate) mod rent;
mod statistics;

use mcp_common::{Result, Setup, Toolset};

use crate::sources::boe::Amendments;
use crate::sources::ine::Ine;

const NAME: &str = "ine";

struct IneTools {
    ine: Ine,
    /// Tells whether the law on rents has changed.
    amendments: Amendments,
}

pub(super) fn toolset(setup: &Setup) -> Result<Toolset> {
    let ine = Ine::new(setup)?;
    let tools = IneTools { ine: ine.clone(), amendments: Amendments::new(setup)? };
    let router = IneTools::statistics_router() + IneTools::rent_router();
    Ok(Toolset::new(NAME, tools, router).with_check("INE", ine, Ine::check))
}

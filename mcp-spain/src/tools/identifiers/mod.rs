//! The `identifiers` toolset: checks identifiers, typed or pasted.

mod answer;
mod pasted;
mod tools;
mod vies;

use mcp_common::{Result, Setup, Toolset};

use crate::sources::vies::Vies;

const NAME: &str = "identifiers";

struct IdentifierTools {
    vies: Vies,
}

pub(super) fn toolset(setup: &Setup) -> Result<Toolset> {
    let vies = Vies::new(setup)?;
    let tools = IdentifierTools { vies: vies.clone() };
    Ok(Toolset::new(NAME, tools, [IdentifierTools::tools]).with_check("VIES", vies, Vies::check))
}

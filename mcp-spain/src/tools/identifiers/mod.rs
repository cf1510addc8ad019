//! The `identifiers` toolset: checks identifiers, typed or pasted.

mod answer;
mod pasted;
mod tools;

use mcp_common::Toolset;

const NAME: &str = "identifiers";

struct IdentifierTools;

pub(super) fn toolset() -> Toolset {
    Toolset::new(NAME, IdentifierTools, IdentifierTools::tool_router())
}

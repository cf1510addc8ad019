//! The `sessions` toolset, and how every other names a session: arguments, completions and prompts.

mod arguments;
pub(crate) mod completion;
pub(crate) mod prompts;
mod tools;

pub(super) use arguments::{ChartArg, Entrant, SessionArgs};

use mcp_common::Toolset;

use crate::sources::openf1::{self, OpenF1};

const NAME: &str = "sessions";

struct SessionTools {
    openf1: OpenF1,
}

pub(super) fn toolset(openf1: OpenF1) -> Toolset {
    Toolset::new(NAME, SessionTools { openf1: openf1.clone() }, [SessionTools::tools]).with_check(
        openf1::NAME,
        openf1,
        OpenF1::check,
    )
}

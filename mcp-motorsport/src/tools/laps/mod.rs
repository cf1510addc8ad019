//! The `laps` toolset: one driver's lap times, two drivers compared, and the whole field ranked.

mod compare;
mod ranking;
mod time_panel;
mod times;

use mcp_common::Toolset;

use crate::sources::history::History;
use crate::sources::openf1::OpenF1;

const NAME: &str = "laps";

struct LapTools {
    openf1: OpenF1,
    history: History,
}

pub(super) fn toolset(openf1: OpenF1, history: History) -> Toolset {
    Toolset::new(NAME, LapTools { openf1, history }, [LapTools::times, LapTools::compare, LapTools::ranking])
}

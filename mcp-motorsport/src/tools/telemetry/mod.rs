//! One lap's car data, laid out by distance, and where it gained or lost on another.

mod analysis;
mod answer;
mod braking;
mod chart;
mod choice;
mod delta;
mod load;
mod summary;
mod tools;
mod trace;

use mcp_common::Toolset;

use crate::sources::openf1::OpenF1;

const NAME: &str = "telemetry";

struct TelemetryTools {
    openf1: OpenF1,
}

pub(super) fn toolset(openf1: OpenF1) -> Toolset {
    Toolset::new(NAME, TelemetryTools { openf1 }, [TelemetryTools::tools])
}

//! Tyre strategy: stints, pit stops, their cost, degradation, undercuts and safety cars.

mod analysis;
mod answer;
mod chart;
mod load;
mod notes;
mod plan;
mod safety_cars;
mod stop_cost;
mod summary;
mod tools;
mod undercuts;

use mcp_common::Toolset;

use crate::sources::openf1::OpenF1;

const NAME: &str = "strategy";

struct StrategyTools {
    openf1: OpenF1,
}

pub(super) fn toolset(openf1: OpenF1) -> Toolset {
    Toolset::new(NAME, StrategyTools { openf1 }, [StrategyTools::tools])
}

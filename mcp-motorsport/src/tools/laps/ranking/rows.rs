//! A ranking's table, whose columns depend on the measure.

use mcp_common::Table;
use schemars::JsonSchema;
use serde::Serialize;

use super::answer::TimingSheet;
use super::by_best::{BestLap, BestTime, IdealLap, SpeedFigures};
use super::by_pace::PaceFigures;
use super::by_places::{FirstLap, PassCount};
use super::measures::Ranked;

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Rows {
    BestLaps(Table<Row<BestLap>>),
    Sector(Table<Row<BestTime>>),
    IdealLaps(Table<Row<IdealLap>>),
    TopSpeeds(Table<Row<SpeedFigures>>),
    Pace(Table<Row<PaceFigures>>),
    Overtakes(Table<Row<PassCount>>),
    Starts(Table<Row<FirstLap>>),
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Row<T> {
    rank: usize,
    driver: String,
    #[serde(flatten)]
    figures: T,
}

/// `figures` is given each entry and the best one.
pub(super) fn rows<T, F>(
    sheet: &TimingSheet,
    ranked: &[Ranked<T>],
    figures: impl Fn(&Ranked<T>, &T) -> F,
) -> Table<Row<F>> {
    let row =
        |it: &Ranked<T>| Row { rank: it.rank, driver: sheet.name(it.car), figures: figures(it, &ranked[0].value) };
    ranked.iter().map(row).collect()
}

//! Shades the laps of a chart on which cars were not racing.

use mcp_common::chart::Chart;

use crate::analysis::timing::neutralisations::{Neutralised, Period};
use crate::analysis::timing::{Car, MOST_LAPS};

/// By these cars' own laps, as the table of laps marks them.
pub(crate) fn of_cars(chart: Chart, cars: &[&Car]) -> Chart {
    let last = cars.iter().filter_map(|car| car.laps.last()).map(|lap| lap.number).max().unwrap_or_default();
    shade(chart, last, |lap| cars.iter().filter_map(|car| car.lap(lap)?.neutralised).max())
}

/// By the leader's laps, as race control counts them.
pub(crate) fn of_field(chart: Chart, periods: &[Period], last: u32) -> Chart {
    shade(chart, last, |lap| periods.iter().filter(|period| period.covers_lap(lap)).map(|period| period.cause).max())
}

fn shade(chart: Chart, last: u32, cause_on: impl Fn(u32) -> Option<Neutralised>) -> Chart {
    let label = |cause| match cause {
        Neutralised::VirtualSafetyCar => "VSC",
        Neutralised::SafetyCar => "SC",
        Neutralised::RedFlag | Neutralised::Restart => "Red flag",
    };
    let laps: Vec<_> = (1..=last.min(MOST_LAPS)).map(|lap| (f64::from(lap), cause_on(lap).map(label))).collect();
    laps.chunk_by(|one, next| one.1 == next.1).fold(chart, |chart, run| match (run.first(), run.last()) {
        (Some(&(first, Some(label))), Some((last, _))) => chart.mark(first - 0.45, last + 0.45, label),
        _ => chart,
    })
}

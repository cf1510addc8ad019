//! The chart of `get_telemetry`: speed, throttle, brake and the gap, by distance.

use mcp_common::chart::{Across, Chart, Format, Panel};

use super::analysis::{LapComparison, TracedLap};
use super::delta::Alignment;
use super::trace::Trace;
use crate::analysis::chart::gap_panel;
use crate::analysis::chart::livery::Livery;
use crate::analysis::sessions::ResolvedSession;
use crate::model::car_data::Sample;

const GAP_STEPS: u32 = 240;

pub(super) fn traces(found: &ResolvedSession, run: &TracedLap, other: Option<&TracedLap>) -> Chart {
    let comparison = other.map(|other| LapComparison::new(run, other));
    let alignment = comparison.as_ref().and_then(|comparison| comparison.alignment.as_ref().ok());
    let (driver, rival) = (run.chosen.driver, other.unwrap_or(run).chosen.driver);
    let [own_livery, others_livery] = Livery::pair([driver, rival]);
    let name = |run: &TracedLap| format!("{} ({})", run.chosen.label(), run.chosen.time);
    let panel = |label: &str, reading: fn(&Sample) -> Option<u16>| {
        let own = own_livery.line(name(run), points(&run.trace, None, reading));
        let others = other.map(|other| others_livery.line(name(other), points(&other.trace, alignment, reading)));
        Panel::new(label, [own].into_iter().chain(others).collect())
    };
    let mut panels = vec![
        panel("Speed (km/h)", |sample| Some(sample.speed)).weight(2.0),
        panel("Throttle (%)", |sample| sample.throttle).range(0.0, 100.0),
        panel("Brake", |sample| sample.braking.map(u16::from)).format(Format::Switch).weight(0.45),
    ];
    if let Some((other, alignment)) = other.zip(alignment) {
        let short = |run: &TracedLap| {
            if driver == rival { format!("lap {}", run.chosen.lap.number) } else { run.chosen.driver.surname.clone() }
        };
        let distances = (0..=GAP_STEPS).map(|step| f64::from(step) / f64::from(GAP_STEPS) * run.trace.length());
        let gaps = distances.map(|metres| (metres, alignment.gap_at(metres))).collect();
        panels.push(gap_panel("Gap", [&short(run), &short(other)], gaps, Vec::new()).weight(1.3));
    }

    let who =
        if driver == rival { driver.surname.clone() } else { format!("{} and {}", driver.surname, rival.surname) };
    let subtitle = match (other, alignment) {
        (None, _) => "Distance is worked out from speed.",
        (_, Some(_)) => "The gap is timed at the end of each sector, and an estimate in between.",
        (_, None) => "The laps cannot be aligned, so each is drawn by its own distance, and there is no gap.",
    };
    let chart = Chart::lines(format!("{who}, {}", found.title()), Across::Count("Distance (m)".into()), panels);
    let lines = (1..)
        .zip(run.chosen.splits())
        .filter_map(|(sector, split)| Some((sector, run.trace.metres_at(split?.seconds()))));
    lines.fold(chart.subtitle(subtitle), |chart, (sector, at)| chart.mark(at, at, format!("End of sector {sector}")))
}

/// Every sample, with a break at each hole. With an alignment, by the first car's distance.
fn points(trace: &Trace, alignment: Option<&Alignment>, reading: fn(&Sample) -> Option<u16>) -> Vec<(f64, f64)> {
    let metres = |seconds| alignment.map_or_else(|| trace.metres_at(seconds), |aligned| aligned.others_metres(seconds));
    let readings = trace.samples.iter().map(|sample| (sample.seconds, reading(sample).map_or(f64::NAN, f64::from)));
    let breaks = trace.holes.iter().map(|hole| (hole.start.midpoint(hole.end), f64::NAN));
    let mut timed: Vec<_> = readings.chain(breaks).collect();
    timed.sort_by(|one, other| one.0.total_cmp(&other.0));
    timed.into_iter().map(|(seconds, value)| (metres(seconds), value)).collect()
}

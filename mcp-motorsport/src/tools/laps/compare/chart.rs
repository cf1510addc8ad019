//! The chart of `compare_drivers`.

use mcp_common::chart::{Across, Bar, BarRow, Chart, Line, Stroke};

use super::track_gap::TrackGap;
use crate::analysis::chart::livery::Livery;
use crate::analysis::chart::shading::Shading;
use crate::analysis::chart::{by_lap, gap_panel};
use crate::analysis::sessions::{Driver, ResolvedSession};
use crate::analysis::timing::gaps::{Basis, Gap, compare};
use crate::analysis::timing::visits::Purpose;
use crate::analysis::timing::{Part, Timing};
use crate::tools::laps::time_panel::{OFF_SCALE, laps, part_name, scale, time_panel, times};

/// In laps. It keeps both marks in sight when the two stop on one lap.
const SIDE_BY_SIDE: [f64; 2] = [-0.2, 0.2];

pub(super) fn comparison(
    found: &ResolvedSession,
    timing: &Timing,
    drivers: [&Driver; 2],
    part: Part,
    shading: &Shading,
) -> Chart {
    let title = format!("{} and {}, {}", drivers[0].surname, drivers[1].surname, found.title());
    if found.session.kind.is_race() {
        shading.of_cars(race(title, found, timing, drivers, part), &drivers.map(|driver| timing.car(driver.number)))
    } else {
        one_lap_each(title, found, timing, drivers)
    }
}

fn race(title: String, found: &ResolvedSession, timing: &Timing, drivers: [&Driver; 2], part: Part) -> Chart {
    let (cars, liveries) = (drivers.map(|driver| timing.car(driver.number)), Livery::pair(drivers));
    let lines = [0, 1].map(|side| liveries[side].line(&drivers[side].surname, by_lap(times(cars[side], part))));
    let gaps = TrackGap::new(timing, drivers.map(|driver| driver.number)).by_lap;
    let names = drivers.map(|driver| driver.surname.as_str());
    let stops = [0, 1].map(|side| {
        let gap_on = |lap| gaps.iter().rfind(|(each, _)| *each <= lap).map_or(0.0, |(_, gap)| gap.seconds());
        let in_laps = cars[side].in_laps(Purpose::Stop).into_iter();
        in_laps.map(|lap| (f64::from(lap) + SIDE_BY_SIDE[side], gap_on(lap))).collect::<Vec<_>>()
    });
    let dots = [0, 1].map(|side| {
        let line = Line::new(format!("{} pits", names[side]), stops[side].clone());
        line.colour(Some(liveries[side].colour)).stroke(Stroke::Points)
    });
    let gaps = by_lap(gaps.into_iter().map(|(lap, gap)| (lap, gap.seconds())));
    let panels = vec![
        time_panel(part, lines.into(), scale(found, timing, &cars, part)),
        gap_panel("Gap on track", names, gaps, dots.into()),
    ];
    let chart = Chart::lines(title, laps(), panels)
        .subtitle(format!("{OFF_SCALE} The gap is at the end of each lap, before time penalties."));
    let rules = stops.iter().zip(liveries).flat_map(|(stops, livery)| stops.iter().map(move |stop| (stop.0, livery)));
    rules.fold(chart, |chart, (lap, livery)| chart.mark_in(livery.colour, lap, lap, ""))
}

/// The answer's `gaps`, as bars in the colour of whoever was faster.
fn one_lap_each(title: String, found: &ResolvedSession, timing: &Timing, drivers: [&Driver; 2]) -> Chart {
    let (kind, liveries) = (found.session.kind, Livery::pair(drivers));
    let (basis, gaps) = compare(timing, kind, drivers.map(|driver| timing.car(driver.number)), found.phase);
    let row = |Gap { part, gap, .. }: &Gap| {
        let name = part_name(*part);
        let Some(gap) = *gap else {
            return BarRow { name: format!("{name}: no time"), colour: None, bars: Vec::new() };
        };
        let (faster, millis) = (usize::from(gap.0 > 0), gap.0 as f64);
        let bar = Bar {
            from: millis.min(0.0),
            to: millis.max(0.0),
            kind: format!("{} faster", drivers[faster].surname),
            colour: liveries[faster].colour,
            label: format!("{} by {}", drivers[faster].surname, gap.abs().in_words()),
        };
        BarRow {
            name: format!("{name}: {:+.3} s", gap.seconds()),
            colour: None,
            bars: Vec::from_iter((gap.0 != 0).then_some(bar)),
        }
    };
    let phase = if let Basis::Phase(phase) = basis { kind.phase_name(phase) } else { None };
    let [driver, other] = drivers.map(|driver| &driver.surname);
    let [own, others] = gaps[3].times.map(|time| time.map(|time| time.to_string()).unwrap_or_default());
    let across = Across::Count(format!("Gap (ms): left of 0, {driver} is faster; right of 0, {other} is faster"));
    Chart::bars(title, across, gaps.iter().map(row).collect())
        .subtitle(format!(
            "Best laps of {}: {driver} {own}, {other} {others}.",
            phase.as_deref().unwrap_or("the session")
        ))
        .mark(0.0, 0.0, "")
}

//! The chart of `compare_drivers`.

use mcp_common::chart::{Across, Bar, BarRow, Chart};

use super::track_gap::TrackGap;
use crate::analysis::chart::livery::Livery;
use crate::analysis::chart::{by_lap, gap_panel, shading};
use crate::analysis::sessions::{Driver, ResolvedSession};
use crate::analysis::timing::gaps::{Basis, Gap, compare};
use crate::analysis::timing::{Part, Timing};
use crate::model::session_kind::SessionKind;
use crate::tools::laps::time_panel::{OFF_SCALE, laps, pace, part_name, time_panel, times};

pub(super) fn comparison(found: &ResolvedSession, timing: &Timing, drivers: [&Driver; 2], part: Part) -> Chart {
    let title = format!("{} and {}, {}", drivers[0].surname, drivers[1].surname, found.title());
    if found.session.kind.is_race() {
        race(title, found.session.kind, timing, drivers, part)
    } else {
        one_lap_each(title, found, timing, drivers)
    }
}

fn race(title: String, kind: SessionKind, timing: &Timing, drivers: [&Driver; 2], part: Part) -> Chart {
    let (cars, liveries) = (drivers.map(|driver| timing.car(driver.number)), Livery::pair(drivers));
    let lines = [0, 1].map(|side| liveries[side].line(&drivers[side].surname, by_lap(times(cars[side], part))));
    let gaps = TrackGap::new(timing, drivers.map(|driver| driver.number)).by_lap;
    let gaps = by_lap(gaps.into_iter().map(|(lap, gap)| (lap, gap.seconds())));
    let names = drivers.map(|driver| driver.surname.as_str());
    let panels = vec![time_panel(part, lines.into(), pace(&cars, kind, part)), gap_panel("Gap on track", names, gaps)];
    let chart = Chart::lines(title, laps(), panels)
        .subtitle(format!("{OFF_SCALE} The gap is at the end of each lap, before time penalties."));
    shading::of_cars(chart, &cars)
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

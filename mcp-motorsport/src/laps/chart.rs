//! The charts of `get_lap_times` and `compare_drivers`.

use std::collections::BTreeMap;

use mcp_common::chart::{Across, Bar, BarRow, Chart, Colour, Format, Line, Panel, Stroke};

use super::gaps::{Basis, Gap, compare};
use super::lap_times::{LapTimes, describe};
use super::model::{Car, Lap, MOST_LAPS, Part, Timing};
use super::shading;
use super::track_gap::TrackGap;
use crate::livery::{self, Livery, NEUTRAL};
use crate::millis::Millis;
use crate::sessions::{Driver, Kind, Resolved};

const OFF_SCALE: &str = "Arrowheads are laps off the scale, such as pit laps.";
const DELETED: Colour = Colour(0xFF_8F_D0);
/// Outside a race, a lap this many times the best was not a flying one.
const COOLING_DOWN: f64 = 1.1;
/// Where safety cars are not on record, a lap this many times the median is taken to be behind one.
const UNMARKED_SAFETY_CAR: f64 = 1.15;
/// A lap this many times slower than nine in ten was a spin or a breakdown, not a change in the weather.
const MISHAP: f64 = 1.04;
const LEAST_SCALE_S: f64 = 1.0;

pub(super) fn lap_times(found: &Resolved, timing: &Timing, driver: &Driver) -> Chart {
    let (kind, car) = (found.session.kind, timing.car(driver.number));
    let point = |lap: &Lap| Some((f64::from(lap.number), lap.time?.seconds()));
    let mut kinds: Vec<((&str, Colour), Vec<_>)> = Vec::new();
    for (lap, point) in car.laps.iter().filter_map(|lap| Some((lap, point(lap)?))) {
        let look = if lap.deleted && !kind.is_race() {
            ("deleted", DELETED)
        } else {
            livery::tyre(car.compound_on(lap.number))
        };
        match kinds.iter_mut().find(|(each, _)| *each == look) {
            Some((_, points)) => points.push(point),
            None => kinds.push((look, vec![point])),
        }
    }
    let dots = kinds
        .into_iter()
        .map(|((name, colour), points)| Line::new(name, points).colour(Some(colour)).stroke(Stroke::Points));

    let livery = Livery::solid(driver.colour);
    let line = if kind.is_race() {
        livery.line(&driver.surname, by_lap(times(car, Part::Lap)))
    } else {
        let flying = at_pace(car, kind, Part::Lap).into_iter().filter(|lap| !lap.deleted);
        livery.line(format!("{}'s flying laps", driver.surname), flying.filter_map(point))
    };
    let panel = time_panel(Part::Lap, dots.chain([line]).collect(), pace(&[car], kind, Part::Lap));
    let best = car
        .best_lap()
        .map(|best| format!("Best: {}. ", describe(best, car, best.phase.and_then(|phase| kind.phase_name(phase)))));
    let chart = Chart::lines(format!("{}'s lap times, {}", driver.surname, found.title()), laps(), vec![panel])
        .subtitle(best.unwrap_or_default() + OFF_SCALE);
    let openers =
        (1..3).filter_map(|phase| kind.phase_name(phase).zip(car.laps.iter().find(|lap| lap.phase == Some(phase))));
    openers.fold(shading::of_cars(chart, &[car]), |chart, (phase, lap)| {
        let before = f64::from(lap.number) - 0.5;
        chart.mark(before, before, format!("{phase} begins"))
    })
}

/// Before OpenF1 there are no team colours, tyres or safety cars on record.
pub(super) fn early_lap_times(title: &str, name: &str, data: &LapTimes) -> Chart {
    let times = || data.laps.iter().filter_map(|row| Some((row.lap, row.time_s?)));
    let median = Millis::median(times().filter_map(|(_, time)| Millis::from_seconds(time)));
    let slowest = median.map_or(0.0, Millis::seconds) * UNMARKED_SAFETY_CAR;
    let unmarked = data.laps.iter().filter(|row| row.lap > 1 && row.marks.is_none()).filter_map(|row| row.time_s);
    let pace = unmarked.filter(|time| *time <= slowest).collect();
    let panel = time_panel(Part::Lap, vec![Line::new(name, by_lap(times()))], pace);
    let chart = Chart::lines(format!("{name}'s lap times, {title}"), laps(), vec![panel])
        .subtitle(format!("{OFF_SCALE} Safety cars are not on record."));
    let in_laps = data.laps.iter().filter(|row| row.marks.as_ref().is_some_and(|marks| marks.contains("in-lap")));
    in_laps.fold(chart, |chart, row| chart.mark(row.lap.into(), row.lap.into(), "Pit"))
}

pub(super) fn comparison(found: &Resolved, timing: &Timing, drivers: [&Driver; 2], part: Part) -> Chart {
    let title = format!("{} and {}, {}", drivers[0].surname, drivers[1].surname, found.title());
    if found.session.kind.is_race() {
        race(title, found.session.kind, timing, drivers, part)
    } else {
        one_lap_each(title, found, timing, drivers)
    }
}

fn race(title: String, kind: Kind, timing: &Timing, drivers: [&Driver; 2], part: Part) -> Chart {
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

/// How far the first of `names` is behind the second, on a scale that includes 0.
pub(crate) fn gap_panel(what: &str, [first, second]: [&str; 2], gaps: Vec<(f64, f64)>) -> Panel {
    let (low, high) = gaps.iter().fold((0.0, 0.0), |(low, high), (_, gap)| (gap.min(low), gap.max(high)));
    let label = format!("{what} (s): above 0, {second} is ahead; below 0, {first} is ahead");
    Panel::new(label, vec![Livery::solid(Some(NEUTRAL)).line("", gaps)]).range(low, high)
}

/// The answer's `gaps`, as bars in the colour of whoever was faster.
fn one_lap_each(title: String, found: &Resolved, timing: &Timing, drivers: [&Driver; 2]) -> Chart {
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

fn laps() -> Across {
    Across::Count("Lap".into())
}

fn part_name(part: Part) -> String {
    match part {
        Part::Sector(index) => format!("Sector {}", index + 1),
        Part::Lap => "Lap".into(),
    }
}

fn times(car: &Car, part: Part) -> impl Iterator<Item = (u32, f64)> {
    car.laps.iter().filter_map(move |lap| Some((lap.number, lap.part(part)?.seconds())))
}

/// A point for every lap up to the last, so that one with no value breaks the line.
pub(crate) fn by_lap(values: impl IntoIterator<Item = (u32, f64)>) -> Vec<(f64, f64)> {
    let values: BTreeMap<u32, f64> = values.into_iter().filter(|(lap, _)| *lap <= MOST_LAPS).collect();
    let last = values.keys().next_back().copied().unwrap_or_default();
    (0..=last).map(|lap| (f64::from(lap), values.get(&lap).copied().unwrap_or(f64::NAN))).collect()
}

/// The laps that were driven at speed.
fn at_pace(car: &Car, kind: Kind, part: Part) -> Vec<&Lap> {
    let slowest = car.best(part).filter(|_| !kind.is_race()).map(|best| best.time.seconds() * COOLING_DOWN);
    let is_quick = |lap: &Lap| lap.part(part).is_some_and(|time| slowest.is_none_or(|most| time.seconds() <= most));
    car.laps.iter().filter(|lap| (lap.is_clean() || lap.official) && is_quick(lap)).collect()
}

/// The times that the scale has to hold.
fn pace(cars: &[&Car], kind: Kind, part: Part) -> Vec<f64> {
    let laps = cars.iter().flat_map(|car| at_pace(car, kind, part));
    let bests = cars.iter().filter_map(|car| Some(car.best(part)?.time));
    laps.filter_map(|lap| lap.part(part)).chain(bests).map(Millis::seconds).collect()
}

fn time_panel(part: Part, lines: Vec<Line>, pace: Vec<f64>) -> Panel {
    let panel = match part {
        Part::Lap => Panel::new("Lap time (min:s)", lines).format(Format::Minutes),
        Part::Sector(_) => Panel::new(format!("{} time (s)", part_name(part)), lines),
    };
    match scale(pace) {
        Some((low, high)) => panel.range(low, high).weight(1.5),
        None => panel.weight(1.5),
    }
}

fn scale(mut pace: Vec<f64>) -> Option<(f64, f64)> {
    pace.sort_by(f64::total_cmp);
    let (&low, usual) = (pace.first()?, pace.get(pace.len() * 9 / 10)?);
    let &high = pace.iter().rfind(|time| **time <= usual * MISHAP)?;
    Some((low, high.max(low + LEAST_SCALE_S)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::laps::fixtures::Feed;

    fn scale_of(feed: &Feed, kind: Kind) -> Option<(f64, f64)> {
        scale(pace(&[feed.timing(kind).car(7)], kind, Part::Lap))
    }

    #[test]
    fn the_start_a_stop_and_a_spin_do_not_set_the_scale_but_rain_does() {
        let mut times = [90.0; 30];
        (times[0], times[4], times[5], times[9], times[12]) = (97.0, 95.0, 112.0, 110.0, 92.0);
        assert_eq!(scale_of(&Feed::default().car(7, &times).out_laps(7, &[6]), Kind::Race), Some((90.0, 92.0)));
        times[24..].fill(108.0);
        assert_eq!(scale_of(&Feed::default().car(7, &times).out_laps(7, &[6]), Kind::Race), Some((90.0, 110.0)));
    }

    #[test]
    fn cooling_down_does_not_set_the_scale_of_practice() {
        let feed = Feed::default().car(7, &[92.0, 130.0, 91.0, 125.0, 90.0]);
        assert_eq!(scale_of(&feed, Kind::Practice(1)), Some((90.0, 92.0)));
    }

    #[test]
    fn a_missing_lap_breaks_the_line() {
        let drawn: Vec<_> = by_lap([(1, 90.0), (3, 91.0)]).iter().map(|point| point.1.is_finite()).collect();
        assert_eq!(drawn, [false, true, false, true]);
    }
}

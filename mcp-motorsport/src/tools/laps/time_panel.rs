//! The panel of lap times in the charts of `get_lap_times` and `compare_drivers`, and its scale.

use mcp_common::chart::{Across, Format, Line, Panel};

use crate::analysis::sessions::ResolvedSession;
use crate::analysis::timing::pace::{Conditions, Fuel};
use crate::analysis::timing::{Car, Lap, Part, Timing};
use crate::model::millis::Millis;
use crate::model::session_kind::SessionKind;

pub(super) const OFF_SCALE: &str = "Arrowheads are laps off the scale, such as pit laps.";
/// Outside a race, a lap this many times the best was not a flying one.
const COOLING_DOWN: f64 = 1.1;
/// A lap this many times slower than nine in ten was a spin or a breakdown, not a change in the weather.
const MISHAP: f64 = 1.04;
const LEAST_SCALE_S: f64 = 1.0;

pub(super) fn laps() -> Across {
    Across::Count("Lap".into())
}

pub(super) fn part_name(part: Part) -> String {
    match part {
        Part::Sector(index) => format!("Sector {}", index + 1),
        Part::Lap => "Lap".into(),
    }
}

pub(super) fn times(car: &Car, part: Part) -> impl Iterator<Item = (u32, f64)> {
    car.laps.iter().filter_map(move |lap| Some((lap.number, lap.part(part)?.seconds())))
}

/// The laps that were driven at speed.
pub(super) fn at_pace(car: &Car, kind: SessionKind, part: Part) -> Vec<&Lap> {
    let slowest = car.best(part).filter(|_| !kind.is_race()).map(|best| best.time.seconds() * COOLING_DOWN);
    let is_quick = |lap: &Lap| lap.part(part).is_some_and(|time| slowest.is_none_or(|most| time.seconds() <= most));
    car.laps.iter().filter(|lap| (lap.is_clean() || lap.official) && is_quick(lap)).collect()
}

/// The quickest and slowest times that the panel has to hold.
pub(super) fn scale(found: &ResolvedSession, timing: &Timing, cars: &[&Car], part: Part) -> Option<(f64, f64)> {
    scale_in(found.session.kind, found.meeting.year, timing, cars, part)
}

fn scale_in(kind: SessionKind, year: u16, timing: &Timing, cars: &[&Car], part: Part) -> Option<(f64, f64)> {
    let fuel = Fuel::assumed(kind, year, timing).filter(|_| kind.is_race());
    let conditions = fuel.map(|fuel| Conditions::new(timing, fuel)).unwrap_or_default();
    let laps = || cars.iter().flat_map(|car| at_pace(car, kind, part));
    let bests = cars.iter().filter_map(|car| Some(car.best(part)?.time));
    let pace = laps().filter_map(|lap| lap.part(part)).chain(bests).map(Millis::seconds);
    let wet = laps().filter(|lap| !conditions.is_settled(lap.number)).filter_map(|lap| lap.part(part));
    holding(pace.collect(), wet.map(Millis::seconds))
}

/// A scale for all of `pace` but its mishaps, and for every `wet` lap, however few or slow.
pub(super) fn holding(mut pace: Vec<f64>, wet: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    pace.sort_by(f64::total_cmp);
    let (&low, usual) = (pace.first()?, pace.get(pace.len() * 9 / 10)?);
    let &high = pace.iter().rfind(|time| **time <= usual * MISHAP)?;
    Some((low, wet.fold(high.max(low + LEAST_SCALE_S), f64::max)))
}

pub(super) fn time_panel(part: Part, lines: Vec<Line>, scale: Option<(f64, f64)>) -> Panel {
    let panel = match part {
        Part::Lap => Panel::new("Lap time (min:s)", lines).format(Format::Minutes),
        Part::Sector(_) => Panel::new(format!("{} time (s)", part_name(part)), lines),
    };
    match scale {
        Some((low, high)) => panel.range(low, high).weight(1.5),
        None => panel.weight(1.5),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::analysis::timing::fixtures::Feed;

    fn scale_of(feed: &Feed, kind: SessionKind) -> Option<(f64, f64)> {
        let timing = feed.timing(kind);
        scale_in(kind, 2024, &timing, &[timing.car(7)], Part::Lap)
    }

    #[test]
    fn the_start_a_stop_and_a_spin_do_not_set_the_scale_but_the_shortest_shower_does() {
        let race = |shower: f64| {
            let mut times = [90.0; 40];
            times[38..].fill(shower);
            let others = Feed::default().car(8, &times).car(9, &times);
            (times[0], times[4], times[5], times[9], times[12]) = (97.0, 95.0, 112.0, 110.0, 92.0);
            scale_of(&others.car(7, &times).out_laps(7, &[6]), SessionKind::Race)
        };
        assert_eq!(race(90.0), Some((90.0, 92.0)));
        assert_eq!(race(108.0), Some((90.0, 108.0)));
    }

    #[test]
    fn cooling_down_does_not_set_the_scale_of_practice() {
        let feed = Feed::default().car(7, &[92.0, 130.0, 91.0, 125.0, 90.0]);
        assert_eq!(scale_of(&feed, SessionKind::Practice(1)), Some((90.0, 92.0)));
    }
}

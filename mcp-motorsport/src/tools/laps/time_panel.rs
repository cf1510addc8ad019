//! The panel of lap times in the charts of `get_lap_times` and `compare_drivers`, and its scale.

use mcp_common::chart::{Across, Format, Line, Panel};

use crate::analysis::timing::{Car, Lap, Part};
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

/// The times that the scale has to hold.
pub(super) fn pace(cars: &[&Car], kind: SessionKind, part: Part) -> Vec<f64> {
    let laps = cars.iter().flat_map(|car| at_pace(car, kind, part));
    let bests = cars.iter().filter_map(|car| Some(car.best(part)?.time));
    laps.filter_map(|lap| lap.part(part)).chain(bests).map(Millis::seconds).collect()
}

pub(super) fn time_panel(part: Part, lines: Vec<Line>, pace: Vec<f64>) -> Panel {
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

    use crate::analysis::timing::fixtures::Feed;

    fn scale_of(feed: &Feed, kind: SessionKind) -> Option<(f64, f64)> {
        scale(pace(&[feed.timing(kind).car(7)], kind, Part::Lap))
    }

    #[test]
    fn the_start_a_stop_and_a_spin_do_not_set_the_scale_but_rain_does() {
        let mut times = [90.0; 30];
        (times[0], times[4], times[5], times[9], times[12]) = (97.0, 95.0, 112.0, 110.0, 92.0);
        assert_eq!(scale_of(&Feed::default().car(7, &times).out_laps(7, &[6]), SessionKind::Race), Some((90.0, 92.0)));
        times[24..].fill(108.0);
        assert_eq!(scale_of(&Feed::default().car(7, &times).out_laps(7, &[6]), SessionKind::Race), Some((90.0, 110.0)));
    }

    #[test]
    fn cooling_down_does_not_set_the_scale_of_practice() {
        let feed = Feed::default().car(7, &[92.0, 130.0, 91.0, 125.0, 90.0]);
        assert_eq!(scale_of(&feed, SessionKind::Practice(1)), Some((90.0, 92.0)));
    }
}

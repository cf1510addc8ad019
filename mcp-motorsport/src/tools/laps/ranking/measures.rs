//! What a car is ranked by, from its own laps.

use crate::analysis::timing::order::Order;
use crate::analysis::timing::{Car, FEWEST_CLEAN_LAPS, Lap, Part};
use crate::model::millis::Millis;

/// Closer than this, a car loses downforce to the one ahead.
const DIRTY_AIR: Millis = Millis(2000);
/// A lap this slow, against the quickest of its run, was spent cooling or charging.
const COOLING_PERCENT: i64 = 107;

pub(super) struct Ranked<T> {
    /// From 1. Equal values share one.
    pub rank: usize,
    pub car: u32,
    pub value: T,
}

/// Lowest key first.
pub(super) fn rank<T, K: Ord>(values: impl IntoIterator<Item = (u32, T)>, key: impl Fn(&T) -> K) -> Vec<Ranked<T>> {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by_key(|(_, value)| key(value));
    let keys: Vec<_> = values.iter().map(|(_, value)| key(value)).collect();
    let ranked = |(car, value)| Ranked { rank: keys.partition_point(|better| *better < key(&value)) + 1, car, value };
    values.into_iter().map(ranked).collect()
}

/// The car as if it had run in this phase of qualifying only.
pub(super) fn in_phase(car: &Car, phase: usize) -> Car {
    let mut car = car.clone();
    car.laps.retain(|lap| lap.phase == Some(phase));
    for (_, time) in car.official_times.iter_mut().enumerate().filter(|(each, _)| *each != phase) {
        *time = None;
    }
    car
}

/// The sum of the car's best sectors. A sum slower than a real lap only shows that sectors are missing.
pub(super) fn ideal_lap(car: &Car) -> Option<Millis> {
    let ideal = (0..3).map(|sector| Some(car.best(Part::Sector(sector))?.time)).sum::<Option<Millis>>()?;
    match car.best_lap() {
        Some(best) if ideal - best.time > Millis(10) => None,
        best => Some(best.map_or(ideal, |best| best.time.min(ideal))),
    }
}

/// The places where speed is measured, in the order of `Lap::speeds`.
pub(super) const SPEED_POINTS: [&str; 3] = ["speed trap", "end of sector 1", "end of sector 2"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Speed {
    pub kmh: u32,
    pub lap: u32,
    pub point: &'static str,
}

/// The first time that the car was at its fastest, at the first `points` of [`SPEED_POINTS`].
fn fastest(car: &Car, points: usize) -> Option<Speed> {
    let readings = car.laps.iter().flat_map(|lap| {
        let each = lap.speeds.into_iter().zip(SPEED_POINTS).take(points);
        each.filter_map(|(kmh, point)| Some(Speed { kmh: kmh?, lap: lap.number, point }))
    });
    readings.min_by_key(|speed| std::cmp::Reverse(speed.kmh))
}

/// The speed trap is not the fastest point of every circuit.
pub(super) fn top_speed(car: &Car) -> Option<Speed> {
    fastest(car, SPEED_POINTS.len())
}

pub(super) fn trap_speed(car: &Car) -> Option<Speed> {
    fastest(car, 1)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Pace {
    pub median: Millis,
    /// The laps that the median is of.
    pub laps: Vec<u32>,
}

impl Pace {
    pub(super) fn middle_lap(&self) -> u32 {
        self.laps.get(self.laps.len() / 2).copied().unwrap_or_default()
    }
}

fn pace<'a>(laps: impl Iterator<Item = &'a Lap>) -> Option<Pace> {
    let (laps, times): (Vec<_>, Vec<_>) = clean_times(laps).unzip();
    let median = Millis::median(times).filter(|_| laps.len() >= FEWEST_CLEAN_LAPS)?;
    Some(Pace { median, laps })
}

fn clean_times<'a>(laps: impl Iterator<Item = &'a Lap>) -> impl Iterator<Item = (u32, Millis)> {
    laps.filter(|lap| lap.is_clean()).filter_map(|lap| Some((lap.number, lap.time?)))
}

pub(super) fn race_pace(car: &Car) -> Option<Pace> {
    pace(car.laps.iter())
}

/// Over laps that both began and ended with clear road ahead.
pub(super) fn clean_air_pace(number: u32, car: &Car, order: &Order) -> Option<Pace> {
    let is_clear = |lap| order.clear_road(number, lap).is_some_and(|gap| gap > DIRTY_AIR);
    pace(car.laps.iter().filter(|lap| is_clear(lap.number - 1) && is_clear(lap.number)))
}

/// The car's longest run at a steady pace. One that alternates quick and cooling laps rehearses qualifying instead.
pub(super) fn long_run(car: &Car) -> Option<Pace> {
    let steady = |run: &[Lap]| {
        let times = || clean_times(run.iter()).map(|(_, time)| time);
        let limit = Millis(times().min()?.0 * COOLING_PERCENT / 100);
        let pace = pace(run.iter().filter(|lap| lap.time <= Some(limit)))?;
        (pace.laps.len() * 3 >= times().count() * 2).then_some(pace)
    };
    car.laps.chunk_by(|lap, next| !lap.in_lap && !next.out_lap).filter_map(steady).max_by_key(|run| run.laps.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::timing::fixtures::Feed;
    use crate::model::session_kind::SessionKind;

    #[test]
    fn equal_values_share_a_rank() {
        let ranks: Vec<_> = rank([(7, 5), (8, 3), (9, 3)], |&value| value).iter().map(|it| (it.rank, it.car)).collect();
        assert_eq!(ranks, [(1, 8), (1, 9), (3, 7)]);
    }

    #[test]
    fn a_long_run_is_steady_and_survives_one_slow_lap() {
        let rehearsal = [120.0, 88.0, 130.0, 88.0, 130.0, 88.0, 130.0, 88.0, 130.0, 88.0, 125.0];
        let long = [120.0, 95.0, 95.1, 112.0, 95.2, 95.3, 95.4, 120.0];
        let feed = Feed::default().car(7, &[&rehearsal[..], &long].concat()).out_laps(7, &[1, 12]);
        let timing = feed.car(8, &rehearsal).out_laps(8, &[1]).timing(SessionKind::Practice(2));
        assert_eq!(long_run(timing.car(7)), Some(Pace { median: Millis(95_200), laps: vec![13, 14, 16, 17, 18] }));
        assert_eq!(long_run(timing.car(8)), None);
    }

    #[test]
    fn a_lapped_car_makes_dirty_air_too() {
        let lapped = [181.0, 90.0, 90.0, 90.0, 90.0, 90.0, 90.0];
        let timing =
            Feed::default().car(7, &[[92.0].as_slice(), &[90.0; 7]].concat()).car(8, &lapped).timing(SessionKind::Race);
        let order = Order::new(&timing);
        assert_eq!(clean_air_pace(7, timing.car(7), &order), None);
        assert_eq!(clean_air_pace(8, timing.car(8), &order).unwrap().laps.len(), 6);
    }

    #[test]
    fn an_ideal_lap_is_never_slower_than_a_real_one() {
        let mut feed = Feed::default().car(7, &[91.0, 90.0, 92.0]);
        assert_eq!(ideal_lap(feed.timing(SessionKind::Race).car(7)), Some(Millis(90_000)));
        feed.laps[1].duration_sector_3 = None;
        assert_eq!(ideal_lap(feed.timing(SessionKind::Race).car(7)), None);
    }
}

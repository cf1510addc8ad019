//! The running order of a race or sprint, from when each car crossed the line.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use jiff::Timestamp;

use super::model::{Car, Lap, Timing};
use crate::model::millis::Millis;

/// Lap times are exact but start times wander by tenths, so a crossing is the median of what this many laps either side imply.
const NEIGHBOURS: u32 = 4;
/// A lap time further than this from the clock, as under a red flag, does not link the crossings at its ends.
const LINK_TOLERANCE: Millis = Millis(1500);

/// One car at the end of one of its laps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Crossing {
    pub car: u32,
    pub at: Timestamp,
    /// On track, from 1, before any time penalty. See [`Order::is_complete`].
    pub position: usize,
}

/// Every car's position at the end of every lap. Gaps are good to about a tenth of a second.
#[derive(Debug, Default)]
pub(crate) struct Order {
    laps: BTreeMap<u32, Vec<Crossing>>,
    /// How many laps each car completed.
    distances: Vec<u32>,
}

impl Order {
    pub(crate) fn new(timing: &Timing) -> Self {
        let mut order = Self::default();
        let shared = shared_starts(timing);
        for (number, car) in timing.cars() {
            let clock = Clock { car, shared: &shared };
            let distance = car.distance();
            order.distances.push(distance);
            let ends = car.laps.iter().flat_map(|lap| [lap.number - 1, lap.number]);
            let mut ends: Vec<_> = ends.filter(|lap| (1..=distance).contains(lap)).collect();
            ends.dedup();
            for (lap, at) in ends.into_iter().filter_map(|lap| Some((lap, clock.crossed_at(lap)?))) {
                order.laps.entry(lap).or_default().push(Crossing { car: number, at, position: 0 });
            }
        }
        for crossings in order.laps.values_mut() {
            crossings.sort_by_key(|crossing| crossing.at);
            // Cars that cross at one instant have no order.
            let apart = crossings.chunk_by(|one, next| one.at == next.at).filter(|together| together.len() == 1);
            *crossings = apart.flatten().copied().collect();
            for (position, crossing) in (1..).zip(crossings) {
                crossing.position = position;
            }
        }
        order
    }

    /// The last lap that any car is known to have ended, or 0.
    pub(crate) fn last_lap(&self) -> u32 {
        self.laps.keys().next_back().copied().unwrap_or_default()
    }

    pub(crate) fn laps(&self) -> RangeInclusive<u32> {
        1..=self.last_lap()
    }

    /// The cars that ended `lap`, leader first.
    pub(crate) fn after(&self, lap: u32) -> &[Crossing] {
        self.laps.get(&lap).map_or(&[], Vec::as_slice)
    }

    /// False when the feed cannot place a car that ended `lap`, so that those behind it are shown a place too high.
    pub(crate) fn is_complete(&self, lap: u32) -> bool {
        self.after(lap).len() == self.distances.iter().filter(|&&distance| distance >= lap).count()
    }

    pub(crate) fn crossing(&self, car: u32, lap: u32) -> Option<Crossing> {
        self.after(lap).iter().find(|crossing| crossing.car == car).copied()
    }

    /// `None` unless every car that ended `lap` can be placed.
    pub(crate) fn position(&self, car: u32, lap: u32) -> Option<usize> {
        Some(self.crossing(car, lap).filter(|_| self.is_complete(lap))?.position)
    }

    /// Who led at the end of each lap on which every car can be placed.
    pub(crate) fn leaders(&self) -> BTreeMap<u32, u32> {
        let complete = self.laps.iter().filter(|(lap, _)| self.is_complete(**lap));
        complete.filter_map(|(&lap, crossings)| Some((lap, crossings.first()?.car))).collect()
    }

    /// How long the line had been clear when `car` ended `lap`, whichever lap the car before it was on.
    pub(crate) fn clear_road(&self, car: u32, lap: u32) -> Option<Millis> {
        let at = self.crossing(car, lap)?.at;
        let earlier = self.laps.values().flatten().filter(|other| other.car != car && other.at <= at);
        // The leader of lap 1 has had the road to itself since the start.
        Some(Millis::between(earlier.map(|other| other.at).max().unwrap_or(Timestamp::MIN), at))
    }

    /// How long after `other` the `car` ended `lap`: positive is behind.
    pub(crate) fn gap(&self, car: u32, other: u32, lap: u32) -> Option<Millis> {
        Some(Millis::between(self.crossing(other, lap)?.at, self.crossing(car, lap)?.at))
    }
}

/// Times at which the feed has several cars begin one lap. They mark an event, such as a restart, and not a crossing.
fn shared_starts(timing: &Timing) -> BTreeSet<(u32, Timestamp)> {
    let laps = timing.cars().flat_map(|(_, car)| &car.laps).filter(|lap| !lap.from_the_grid);
    let mut seen = BTreeSet::new();
    laps.filter_map(|lap| Some((lap.number, lap.start?))).filter(|&start| !seen.insert(start)).collect()
}

/// One car's laps on the session's clock.
struct Clock<'a> {
    car: &'a Car,
    shared: &'a BTreeSet<(u32, Timestamp)>,
}

impl Clock<'_> {
    fn start(&self, lap: &Lap) -> Option<Timestamp> {
        lap.start.filter(|&start| !self.shared.contains(&(lap.number, start)))
    }

    /// By the start of the next lap or, failing that, this lap's own start and time.
    fn clocked_at(&self, lap: u32) -> Option<Timestamp> {
        let own = || self.car.lap(lap).and_then(|lap| lap.time?.after(self.start(lap)?));
        self.car.lap(lap.checked_add(1)?).and_then(|next| self.start(next)).or_else(own)
    }

    /// The lap's time, unless the clock contradicts it.
    fn link(&self, number: u32) -> Option<Millis> {
        let lap = self.car.lap(number)?;
        // Lap 1 has one start time for the whole field, and nothing before it to link.
        let time = lap.time.filter(|_| !lap.from_the_grid)?;
        let by_clock = self.start(lap).zip(self.clocked_at(number)).map(|(start, end)| Millis::between(start, end));
        by_clock.is_none_or(|clock| (clock - time).abs() <= LINK_TOLERANCE).then_some(time)
    }

    fn crossed_at(&self, lap: u32) -> Option<Timestamp> {
        let earlier = (lap.saturating_sub(NEIGHBOURS)..lap).rev().scan(Millis(0), |since, from| {
            *since = *since + self.link(from + 1)?;
            Some((from, *since))
        });
        let later = (lap..lap.saturating_add(NEIGHBOURS)).scan(Millis(0), |since, before| {
            *since = *since - self.link(before + 1)?;
            Some((before + 1, *since))
        });
        let implied = earlier
            .chain([(lap, Millis(0))])
            .chain(later)
            .filter_map(|(from, since)| Some(Millis::between(Timestamp::UNIX_EPOCH, self.clocked_at(from)?) + since));
        Millis::median(implied)?.after(Timestamp::UNIX_EPOCH)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::timing::fixtures::Feed;
    use crate::model::session_kind::SessionKind;

    fn feed() -> Feed {
        Feed::default().car(7, &[90.0; 6]).car(8, &[91.0, 90.0, 88.0, 90.0, 90.0, 90.0])
    }

    fn gaps(feed: &Feed) -> Vec<Option<i64>> {
        let order = Order::new(&feed.timing(SessionKind::Race));
        (1..=order.last_lap()).map(|lap| order.gap(8, 7, lap).map(|gap| gap.0)).collect()
    }

    #[test]
    fn the_order_follows_the_crossings() {
        let order = Order::new(&feed().timing(SessionKind::Race));
        let places = |lap| order.after(lap).iter().map(|car| (car.car, car.position)).collect::<Vec<_>>();
        assert_eq!(places(2), [(7, 1), (8, 2)]);
        assert_eq!(places(3), [(8, 1), (7, 2)]);
    }

    #[test]
    fn a_missing_lap_or_a_wandering_clock_changes_nothing() {
        let mut holed = feed();
        holed.laps[10].date_start = Millis(400).after(holed.laps[10].date_start.unwrap());
        holed.laps.retain(|lap| lap.lap_number != Some(3));
        assert_eq!(gaps(&holed), [1000, 1000, -1000, -1000, -1000, -1000].map(Some));
    }

    #[test]
    fn a_red_flag_lap_goes_by_the_clock() {
        let mut feed = Feed::default().car(7, &[90.0, 90.0, 2400.0, 90.0]).car(8, &[95.0, 95.0, 2391.0, 90.0]);
        (feed.laps[6].lap_duration, feed.laps[6].duration_sector_3) = (Some(130.0), None);
        assert_eq!(gaps(&feed), [5000, 10_000, 1000, 1000].map(Some));
    }

    #[test]
    fn a_car_that_cannot_be_placed_is_owned_up_to() {
        let mut feed = feed();
        feed.laps.drain(2..4);
        let order = Order::new(&feed.timing(SessionKind::Race));
        assert_eq!([2, 3, 4].map(|lap| order.is_complete(lap)), [true, false, true]);
    }
}

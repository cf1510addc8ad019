//! Where the cars of a race stood at the end of a lap.

use std::cmp::Reverse;

use super::model::{Lap, Timing};
use crate::model::millis::Millis;

/// A car that took longer than this between two crossings stood still, whatever the feed says of the lap.
const LONGEST_LAP: Millis = Millis(360_000);

/// A car that was still in the race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Runner {
    pub car: u32,
    /// The lap asked for, or the last of a lapped car that took the flag before it.
    pub lap: u32,
    /// Whole laps behind the leader.
    pub laps_down: u32,
}

impl Timing {
    /// The length of the race, as run.
    pub(crate) fn distance(&self) -> u32 {
        self.cars().map(|(_, car)| car.distance()).max().unwrap_or_default()
    }

    /// Whether the car stood still on this lap, so that a gap at its end only says where it was parked.
    pub(crate) fn stood(&self, car: u32, lap: u32) -> bool {
        let ends = self.order().crossing(car, lap.saturating_sub(1)).zip(self.order().crossing(car, lap));
        self.car(car).lap(lap).is_some_and(Lap::is_stoppage)
            || ends.is_some_and(|(start, end)| Millis::between(start.at, end.at) > LONGEST_LAP)
    }

    /// How long after `other` the `car` ended `lap`, unless either stood still on it.
    pub(crate) fn gap_on_track(&self, car: u32, other: u32, lap: u32) -> Option<Millis> {
        self.order().gap(car, other, lap).filter(|_| !self.stood(car, lap) && !self.stood(other, lap))
    }

    /// The length of a lap on which most of the field stood still, as only a red flag makes it.
    pub(crate) fn stoppage(&self, number: u32) -> Option<Millis> {
        let laps: Vec<_> = self.cars().filter_map(|(_, car)| car.lap(number)).collect();
        let stopped: Vec<_> = laps.iter().filter(|lap| lap.stopped).filter_map(|lap| lap.time).collect();
        stopped.iter().min().copied().filter(|_| stopped.len() > 1 && stopped.len() * 2 > laps.len())
    }

    /// The cars that can be placed, leader first: those that ended `lap`, then those that the flag stopped short of it.
    pub(crate) fn runners(&self, lap: u32) -> Vec<Runner> {
        let order = self.order();
        let ended = order.after(lap).iter().map(|crossing| {
            let is_done = |later: &u32| order.after(*later).first().is_some_and(|first| first.at < crossing.at);
            let leaders_lap = (lap..=order.last_lap()).rfind(is_done).unwrap_or(lap);
            Runner { car: crossing.car, lap, laps_down: leaders_lap - lap }
        });
        let flag = order.after(self.distance()).first().map(|winner| winner.at);
        let flagged =
            self.cars().filter(|(_, car)| !car.retired && car.distance() < lap).filter_map(|(number, car)| {
                let last = order.crossing(number, car.distance())?;
                let runner = Runner { car: number, lap: car.distance(), laps_down: self.distance() - car.distance() };
                (last.at > flag?).then_some((last.at, runner))
            });
        let mut flagged: Vec<_> = flagged.collect();
        flagged.sort_by_key(|(at, runner)| (Reverse(runner.lap), *at));
        ended.chain(flagged.into_iter().map(|(_, runner)| runner)).collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::analysis::timing::fixtures::Feed;
    use crate::model::session_kind::SessionKind;

    #[test]
    fn a_lapped_car_runs_to_the_flag_and_one_that_stopped_does_not() {
        let feed = Feed::default().car(7, &[90.0; 5]).car(8, &[100.0, 180.0, 90.0, 90.0]).car(9, &[91.0; 3]);
        let timing = feed.timing(SessionKind::Race);
        let field = |lap| timing.runners(lap).iter().map(|it| (it.car, it.lap, it.laps_down)).collect::<Vec<_>>();
        assert_eq!(field(1), [(7, 1, 0), (9, 1, 0), (8, 1, 0)]);
        assert_eq!(field(2), [(7, 2, 0), (9, 2, 0), (8, 2, 1)]);
        assert_eq!(field(5), [(7, 5, 0), (8, 4, 1)]);
    }
}

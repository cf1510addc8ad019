//! Places won and lost on track.

use crate::analysis::sessions::Grid;
use crate::analysis::timing::neutralisations::Neutralised;
use crate::analysis::timing::order::Order;
use crate::analysis::timing::{Lap, Timing};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pass {
    pub lap: u32,
    pub by: u32,
    pub on: u32,
}

/// Nobody may pass behind a safety car, so a place won on such a lap was won on its green part. A red flag reorders the field.
fn is_racing(lap: &Lap) -> bool {
    !(lap.in_lap || lap.stopped || matches!(lap.neutralised, Some(Neutralised::RedFlag | Neutralised::Restart)))
}

/// Every time that a car began a lap behind another and ended it ahead, with both racing. Lap 1 is the start's.
///
/// OpenF1's own list of overtakes is not used, since it counts pit stops and penalties.
pub(super) fn passes(timing: &Timing, order: &Order) -> Vec<Pass> {
    let mut passes = Vec::new();
    for lap in order.laps() {
        let was = |car, test: fn(&Lap) -> bool| timing.car(car).lap(lap).is_some_and(test);
        let crossings = order.after(lap);
        // Leaving the pits only costs time, so a place gained on an out-lap was won on track.
        let attackers = crossings.iter().filter(|by| was(by.car, is_racing));
        for by in attackers {
            let behind = crossings[by.position..].iter().filter(|on| was(on.car, |lap| is_racing(lap) && !lap.out_lap));
            let beaten = behind.filter(|on| order.gap(by.car, on.car, lap - 1).is_some_and(|gap| gap.0 > 0));
            passes.extend(beaten.map(|on| Pass { lap, by: by.car, on: on.car }));
        }
    }
    passes
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Start {
    pub grid: usize,
    pub after_lap_1: usize,
}

impl Start {
    pub(super) fn gained(self) -> isize {
        self.grid.cast_signed() - self.after_lap_1.cast_signed()
    }
}

pub(super) fn starts(grid: &Grid, order: &Order) -> Vec<(u32, Start)> {
    let ends = order.after(1).iter();
    ends.filter_map(|end| Some((end.car, Start { grid: *grid.get(&end.car)? as usize, after_lap_1: end.position })))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::timing::fixtures::{Feed, flag, message};
    use crate::model::session_kind::SessionKind;

    /// Car 8 gets ahead on lap 3.
    fn feed() -> Feed {
        Feed::default().car(7, &[90.0, 90.0, 93.0, 90.0, 90.0]).car(8, &[91.0, 90.0, 90.0, 90.0, 90.0])
    }

    fn found(feed: &Feed) -> Vec<Pass> {
        let timing = feed.timing(SessionKind::Race);
        passes(&timing, &Order::new(&timing))
    }

    #[test]
    fn a_pass_needs_both_cars_racing() {
        let pass = [Pass { lap: 3, by: 8, on: 7 }];
        assert_eq!(found(&feed()), pass);
        assert_eq!(found(&feed().out_laps(8, &[3])), pass);
        for (car, out_lap) in [(7, 3), (7, 4), (8, 4)] {
            assert_eq!(found(&feed().out_laps(car, &[out_lap])), []);
        }
        let mut neutralised = feed();
        neutralised.control = vec![message(200, "SAFETY CAR DEPLOYED"), flag(260, "CLEAR")];
        assert_eq!(found(&neutralised), pass);
        neutralised.control = vec![flag(200, "RED"), flag(260, "GREEN")];
        assert_eq!(found(&neutralised), []);
    }
}

//! The gap on track between two cars, lap by lap.

use std::ops::RangeInclusive;

use mcp_common::{Table, number, text};
use schemars::JsonSchema;
use serde::Serialize;

use crate::analysis::timing::visits::Purpose;
use crate::analysis::timing::{Timing, lap_list};
use crate::model::millis::Millis;

/// Stops this many laps apart belong to one round, however many each car made before.
const ONE_ROUND: u32 = 5;

#[derive(Serialize, JsonSchema)]
pub(super) struct GapsRow {
    lap: u32,
    gap_s: f64,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct TrackGap {
    /// How long after the second car the first ended each lap.
    pub by_lap: Vec<(u32, Millis)>,
    /// Laps of a stoppage, when the gap only says where each car was parked.
    stopped: Vec<u32>,
    /// Laps that both cars ended, but not on the feed's clock.
    unknown: Vec<u32>,
    /// Laps at whose end one car had made a stop that the other had still to make.
    between_stops: Vec<RangeInclusive<u32>>,
    /// Each car's in-laps.
    stops: [Vec<u32>; 2],
}

/// From each stop to the other car's answer to it.
fn between([own, others]: &[Vec<u32>; 2]) -> Vec<RangeInclusive<u32>> {
    let any_two = own.iter().flat_map(|own| others.iter().map(move |other| (own, other)));
    let pairs = own.iter().zip(others).chain(any_two.filter(|(own, other)| own.abs_diff(**other) <= ONE_ROUND));
    pairs.map(|(&own, &other)| own.min(other)..=own.max(other)).collect()
}

impl TrackGap {
    pub(super) fn new(timing: &Timing, cars: [u32; 2]) -> Self {
        let order = timing.order();
        let stops = cars.map(|car| timing.car(car).in_laps(Purpose::Stop));
        let mut gaps = Self { between_stops: between(&stops), stops, ..Self::default() };
        for lap in 1..=timing.car(cars[0]).distance().min(timing.car(cars[1]).distance()) {
            match order.gap(cars[0], cars[1], lap) {
                _ if cars.iter().any(|&car| timing.stood(car, lap)) => gaps.stopped.push(lap),
                Some(gap) => gaps.by_lap.push((lap, gap)),
                None => gaps.unknown.push(lap),
            }
        }
        gaps
    }

    pub(super) fn rows(&self) -> Table<GapsRow> {
        self.by_lap.iter().map(|&(lap, gap)| GapsRow { lap, gap_s: number::decimals(gap.seconds(), 1) }).collect()
    }

    /// The last gap, and the widest.
    pub(super) fn findings(&self, name: &str) -> [Option<String>; 2] {
        let standing = |&(lap, gap): &(u32, Millis)| {
            let side = if gap.0 > 0 { "behind" } else { "ahead" };
            format!("{:.1} s {side} after lap {lap}", gap.abs().seconds())
        };
        let last = self.by_lap.last();
        let level = self.by_lap.iter().filter(|(lap, _)| !self.between_stops.iter().any(|laps| laps.contains(lap)));
        let scope = if self.between_stops.is_empty() {
            "The widest gap"
        } else {
            "Apart from the laps between their pit stops, the widest gap"
        };
        let cause = |lap: u32| {
            let [own, others] = self.stops.each_ref().map(|laps| laps.iter().filter(|stop| **stop <= lap).count());
            if own == others {
                String::new()
            } else {
                format!(", with {} to the other's {others}", text::count(own, "stop"))
            }
        };
        let widest = level.max_by_key(|(_, gap)| gap.abs());
        [
            last.map(|last| format!("On track {name} was {}.", standing(last))),
            widest.map(|widest| match last {
                Some(last) if last == widest => format!("{scope} was at the end."),
                _ => format!("{scope} was {}{}.", standing(widest), cause(widest.0)),
            }),
        ]
    }

    pub(super) fn notes(&self) -> impl Iterator<Item = String> {
        [(&self.stopped, "a car stood still"), (&self.unknown, "OpenF1 has no clock time")].into_iter().filter_map(
            |(laps, why)| {
                Some(format!("There is no gap on track for {}, where {why}.", lap_list(laps.iter().copied())?))
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::timing::fixtures::Feed;
    use crate::model::session_kind::SessionKind;

    #[test]
    fn a_stoppage_that_splits_two_cars_is_not_a_gap() {
        let feed = Feed::default().car(7, &[90.0, 90.0, 2400.0, 90.0]).car(8, &[95.0, 2395.0, 91.0, 92.0]);
        let gap = TrackGap::new(&feed.timing(SessionKind::Race), [8, 7]);
        assert_eq!(gap.by_lap, [(1, Millis(5000)), (4, Millis(3000))]);
        assert_eq!(
            gap.notes().collect::<Vec<_>>(),
            ["There is no gap on track for laps 2–3, where a car stood still."]
        );
    }
}

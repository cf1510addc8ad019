//! Who got through each phase of qualifying, which neither source says.

use super::model::{Classification, Entry};
use super::outcome::Outcome;
use crate::millis::Millis;

/// Why a driver has no time in the `next` phase, counted from 0.
pub(super) enum Exit<'a> {
    /// Quick enough to get through.
    NoTime { next: usize },
    /// `by` slower than `last`, the slowest within the cut.
    Missed { next: usize, by: Millis, last: &'a Entry },
}

impl Classification {
    /// How many cars the rules let into a phase: ten into the last, and half of the rest into the second.
    fn places_in(&self, phase: usize) -> usize {
        // The first two rounds of 2016 eliminated cars one by one.
        let one_by_one = self.year == 2016 && self.round.is_some_and(|round| round <= 2);
        match (phase, one_by_one) {
            (1, true) => 15,
            (1, false) => 5 + (self.entries.len() + self.absent.len()).div_ceil(2),
            (_, true) => 8,
            (_, false) => 10,
        }
    }

    /// `None` for a driver who set a time in the last phase that was run, or none at all.
    pub(super) fn exit(&self, entry: &Entry) -> Option<Exit<'_>> {
        if !self.kind.is_qualifying() || self.is_aggregate() || entry.outcome == Outcome::Disqualified {
            return None;
        }
        let (phase, time) = entry.last_time()?;
        let next = phase + 1;
        let mut order: Vec<_> = self.entries.iter().filter_map(|each| Some((each.time(phase)?, each))).collect();
        order.sort_by_key(|(time, each)| (*time, each.time(next).is_none()));
        let seen = order.iter().rposition(|(_, each)| each.time(next).is_some())? + 1;
        let through = seen.max(self.places_in(next));
        if order.iter().take(through).any(|(_, each)| std::ptr::eq(*each, entry)) {
            return Some(Exit::NoTime { next });
        }
        let &(cut, last) = order.get(through - 1)?;
        Some(Exit::Missed { next, by: time - cut, last })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::summary::summary;
    use crate::sessions::Kind;

    /// Each car is 0.1 s slower than the one before. The first `in_q2` have a time in Q2, and ten in Q3.
    fn session(cars: u32, absent: usize, in_q2: u32) -> Classification {
        let entry = |place: u32| Entry {
            position: Some(place),
            name: format!("D{place}"),
            times: [cars, in_q2, 10]
                .map(|last| (place <= last).then_some(Millis(90_000 + i64::from(place) * 100)))
                .into(),
            ..Entry::default()
        };
        Classification {
            event: "Grand Prix".into(),
            year: 2026,
            round: Some(5),
            kind: Kind::Qualifying,
            entries: (1..=cars).map(entry).collect(),
            absent: vec!["Absent".into(); absent],
            deleted: Vec::new(),
        }
    }

    fn told(result: &Classification, place: u32) -> String {
        summary(result, &result.placed(place), None)
    }

    #[test]
    fn a_miss_is_measured_to_the_last_car_through() {
        let mut result = session(20, 0, 15);
        assert!(told(&result, 12).contains("D12 missed Q3 by 0.200 s, to D10."));
        assert!(told(&result, 16).contains("D16 missed Q2 by 0.100 s, to D15."));
        assert!(!told(&result, 10).contains("missed"));
        result.entries[10].times[1] = result.entries[9].times[1];
        assert!(told(&result, 11).contains("D11 missed Q3 with the same time as D10."));
    }

    #[test]
    fn a_car_that_got_through_and_set_no_time_has_no_gap_and_missed_nothing() {
        let result = session(20, 2, 15);
        assert_eq!(result.lap_gap(&result.entries[15]), None);
        assert!(told(&result, 16).starts_with("D16 was P16 with 1:31.600 in Q1. D16 set no time in Q2."));
        assert!(told(&result, 17).contains("D17 was 0.100 s slower than D16, who held the last place for Q2"));
    }
}

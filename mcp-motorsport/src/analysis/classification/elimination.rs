//! Who got through each phase of qualifying, which neither source says.

use super::model::{Classification, Entry};
use crate::model::millis::Millis;
use crate::model::race::Outcome;

/// Why a driver has no time in the `next` phase, counted from 0.
pub(crate) enum Exit<'a> {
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
    pub(crate) fn exit(&self, entry: &Entry) -> Option<Exit<'_>> {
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

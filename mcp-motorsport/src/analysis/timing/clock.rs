//! Places a moment in a session: on which lap, in which phase, before the start or after the flag.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

use super::Timing;
use crate::sources::openf1::ControlRow;

/// Lap 1 often has no start time, and then the race began about this long before lap 2.
const FIRST_LAP: SignedDuration = SignedDuration::from_secs(100);

pub(crate) fn time_utc(at: Timestamp) -> String {
    at.strftime("%H:%M").to_string()
}

pub(crate) struct Clock {
    pub scheduled_start: Timestamp,
    pub start: Timestamp,
    pub end: Timestamp,
    flag: Option<Timestamp>,
    /// When the leader began each lap.
    laps: BTreeMap<u32, Timestamp>,
    /// When laps of a known phase began.
    phases: BTreeMap<Timestamp, usize>,
}

impl Clock {
    pub(crate) fn new(scheduled: (Timestamp, Timestamp), timing: &Timing, control: &[ControlRow]) -> Self {
        let laps: Vec<_> = timing.cars().flat_map(|(_, car)| &car.laps).collect();
        let mut starts: Vec<_> = laps.iter().filter_map(|lap| Some((lap.number, lap.start?))).collect();
        let first = starts.iter().min().filter(|(number, _)| *number <= 2);
        let start = first.and_then(|&(number, at)| if number == 1 { Some(at) } else { at.checked_sub(FIRST_LAP).ok() });
        let last_lap = starts.iter().map(|(_, at)| *at).max();
        if starts.is_empty() {
            starts.extend(control.iter().filter_map(|row| row.lap_number.zip(row.date)));
        }
        // Latest first, so that the earliest start of each lap is the one kept.
        starts.sort_unstable_by(|one, other| other.cmp(one));
        let chequered = control.iter().filter(|row| row.flag.as_deref() == Some("CHEQUERED"));
        let flag = chequered.filter_map(|row| row.date).max();
        Self {
            scheduled_start: scheduled.0,
            start: start.unwrap_or(scheduled.0),
            end: flag.max(last_lap).unwrap_or(scheduled.1),
            flag,
            laps: starts.into_iter().collect(),
            phases: laps.iter().filter_map(|lap| lap.start.zip(lap.phase)).collect(),
        }
    }

    /// The leader's lap. `None` before the start.
    pub(crate) fn lap_at(&self, at: Timestamp) -> Option<u32> {
        let begun = self.laps.iter().rfind(|(_, start)| **start <= at).map_or(1, |(lap, _)| *lap);
        (at >= self.start && !self.laps.is_empty()).then_some(begun)
    }

    /// A phase lasts until the first car of the next goes out.
    pub(crate) fn phase_at(&self, at: Timestamp) -> Option<usize> {
        self.phases.range(..=at).next_back().map(|(_, phase)| *phase)
    }

    /// The phase of the next lap to begin.
    pub(crate) fn phase_from(&self, at: Timestamp) -> Option<usize> {
        self.phases.range(at..).next().map(|(_, phase)| *phase)
    }

    pub(crate) fn is_after_the_flag(&self, at: Timestamp) -> bool {
        self.flag.is_some_and(|flag| at >= flag)
    }
}

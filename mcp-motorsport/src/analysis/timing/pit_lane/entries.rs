//! When a car was in the pit lane, by what was measured: the pit table, the out-lap marks and the lap times.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::reported_stints::{Boundary, ReportedStints, is_credible};
use crate::analysis::timing::model::Car;
use crate::model::millis::Millis;
use crate::sources::openf1::PitRow;

/// No pit lane costs less than this over the in-lap and the out-lap.
pub(super) const LEAST_PIT_LOSS: Millis = Millis(12_000);
/// How many laps from a stint's boundary the lap times are searched for its stop.
const SEARCHED_LAPS: u32 = 2;

/// The best evidence that there is for an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Evidence {
    PitTable,
    Laps,
    Stints,
}

/// One time in the pit lane, for a purpose not yet known.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    /// The in-lap.
    pub lap: u32,
    pub evidence: Evidence,
    pub lane: Option<Millis>,
    pub stationary: Option<Millis>,
    pub entered: Option<Timestamp>,
    pub boundary: Option<Boundary>,
}

impl Entry {
    pub(super) fn untimed(car: &Car, lap: u32, evidence: Evidence) -> Self {
        let entered = car.lap(lap.saturating_add(1)).and_then(|next| next.start);
        Self { lap, evidence, lane: None, stationary: None, entered, boundary: None }
    }

    /// A pit row is dated when the car leaves the lane.
    fn listed(car: &Car, row: &PitRow) -> Option<Self> {
        let untimed = Self::untimed(car, row.lap_number?, Evidence::PitTable);
        let lane = row.lane_duration.or(row.pit_duration).and_then(Millis::from_seconds);
        let entered = lane.zip(row.date).and_then(|(lane, left)| Millis(-lane.0).after(left)).or(untimed.entered);
        Some(Self { lane, stationary: row.stop_duration.and_then(Millis::from_seconds), entered, ..untimed })
    }
}

/// The tables' rows for one car.
pub(super) struct Rows<'a> {
    pub pits: Vec<&'a PitRow>,
    /// The laps before those that the feed marks as out-laps.
    pub before_out_laps: BTreeSet<u32>,
    /// Whether the pit table holds most of the field's stops.
    pub has_pit_table: bool,
}

/// By in-lap. The stints count only where neither the pit table nor the laps could have shown the visit.
pub(super) fn entries(car: &Car, rows: &Rows, reported: &mut ReportedStints) -> BTreeMap<u32, Entry> {
    let mut listed: Vec<_> = rows.pits.iter().filter_map(|row| Entry::listed(car, row)).collect();
    // Of two rows for one lap, the longer is kept.
    listed.sort_by_key(|entry| entry.lane);
    let mut entries: BTreeMap<_, _> = listed.into_iter().map(|entry| (entry.lap, entry)).collect();

    let unmarked: BTreeSet<_> = entries.keys().copied().filter(|lap| !rows.before_out_laps.contains(lap)).collect();
    for &lap in &rows.before_out_laps {
        // The two tables can be a lap apart on one visit.
        if !unmarked.iter().any(|listed| listed.abs_diff(lap) == 1) {
            entries.entry(lap).or_insert(Entry::untimed(car, lap, Evidence::Laps));
        }
    }
    reported.align(&entries.keys().copied().collect());

    for (old, new) in reported.pairs() {
        let boundary = new.after;
        if entries.contains_key(&boundary) {
            continue;
        }
        // With a visit for every boundary, this one is only on the wrong lap.
        let lacks_a_visit = entries.len() < reported.boundaries().count();
        if let Some(lap) = slow_pair_near(car, boundary).filter(|_| lacks_a_visit) {
            if entries.keys().all(|known| known.abs_diff(lap) > 1) {
                entries.insert(lap, Entry::untimed(car, lap, Evidence::Laps));
            }
            continue;
        }
        let is_unwatched = car.lap(boundary.saturating_add(1)).is_none()
            || lacks_a_visit && is_credible(old, new) && time_lost(car, boundary).is_none();
        if is_unwatched && !rows.has_pit_table {
            entries.insert(boundary, Entry::untimed(car, boundary, Evidence::Stints));
        }
    }
    entries
}

/// The in-lap of a stop that shows in the lap times: the boundary's own if that will do, since rain slows laps too.
fn slow_pair_near(car: &Car, boundary: u32) -> Option<u32> {
    let near = boundary.saturating_sub(SEARCHED_LAPS)..=boundary.saturating_add(SEARCHED_LAPS);
    let slow = near.filter_map(|lap| Some((lap, time_lost(car, lap).filter(|&lost| lost >= LEAST_PIT_LOSS)?)));
    slow.max_by_key(|&(lap, lost)| (lap == boundary, lost)).map(|(lap, _)| lap)
}

/// What `lap` and the next took over the laps either side of them. `None` unless all four were timed racing laps.
pub(super) fn time_lost(car: &Car, lap: u32) -> Option<Millis> {
    let time = |number| car.lap(number).filter(|lap| lap.neutralised.is_none() && !lap.stopped)?.time;
    Some(time(lap)? + time(lap.checked_add(1)?)? - time(lap.checked_sub(1)?)? - time(lap.checked_add(2)?)?)
}

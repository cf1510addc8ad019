//! When a row of restarts began. The engine counts them all, and has dates for only the last few.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use jiff::{SignedDuration, Timestamp};

use super::status::ContainerStatus;
use crate::sources::docker::container::State;
use crate::sources::docker::events;
use crate::sources::docker::exit::{Cause, Exit};

/// Restarts that are further apart than this are no loop.
pub(super) const SLOWEST_LOOP: SignedDuration = SignedDuration::from_hours(1);
/// Docker doubles its wait before a restart, up to this.
const LONGEST_BACKOFF: SignedDuration = SignedDuration::from_mins(1);
/// A new container may wait for the services that it depends on.
const FIRST_START: SignedDuration = SignedDuration::from_mins(1);
const REMEMBERED_FOR: SignedDuration = SignedDuration::from_hours(31 * 24);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Onset {
    pub since: Timestamp,
    pub is_exact: bool,
    /// How far back the restarts that have no date would reach, at the pace of the others.
    pub reach: Timestamp,
}

impl Onset {
    pub(crate) fn of(seen: &ContainerStatus, last: Exit, now: Timestamp) -> Self {
        let details = &seen.details;
        let exits_counted = details.restart_count as usize + usize::from(seen.state() == State::Exited);
        let dated = events::exits(&seen.events);
        let (mut first, mut in_row, mut longest_gap) = (last.at, 0, SignedDuration::ZERO);
        for exit in dated.iter().rev().take(exits_counted) {
            let gap = first.duration_since(exit.at);
            if exit.cause == Cause::Request || gap > SLOWEST_LOOP {
                break;
            }
            (first, in_row, longest_gap) = (exit.at, in_row + 1, longest_gap.max(gap));
        }
        let remembers_whole_life = seen.events_from.is_some_and(|from| from <= details.created);
        if in_row >= exits_counted || in_row < dated.len() || remembers_whole_life {
            return Self { since: first, is_exact: true, reach: first };
        }
        let one_round = if in_row > 1 {
            longest_gap
        } else {
            let run = last.lasted.or(seen.up_since().map(|start| now.duration_since(start)));
            run.unwrap_or_default() + LONGEST_BACKOFF
        };
        let undated = i32::try_from(exits_counted - in_row.max(1)).unwrap_or(i32::MAX);
        // Half as much again, since runs differ.
        let span = (one_round + one_round / 2).saturating_mul(undated);
        let life = first.duration_since(details.created);
        if span.saturating_add(FIRST_START) >= life {
            // It has restarted all its life.
            return Self { since: details.created, is_exact: false, reach: details.created };
        }
        Self { since: first, is_exact: false, reach: first.checked_sub(span).unwrap_or(first) }
    }
}

/// The beginnings that earlier calls saw, which the engine may since have forgotten. By container id.
#[derive(Default)]
pub(super) struct KnownLoops(Mutex<HashMap<String, KnownLoop>>);

struct KnownLoop {
    since: Timestamp,
    last_seen: Timestamp,
}

impl KnownLoops {
    pub(super) fn earliest(&self, id: &str, onset: Onset, now: Timestamp) -> Timestamp {
        let mut loops = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        loops.retain(|_, known| now.duration_since(known.last_seen) < REMEMBERED_FOR);
        let same_loop = loops.get(id).filter(|known| onset.reach <= known.last_seen);
        let since = same_loop.map_or(onset.since, |known| known.since.min(onset.since));
        loops.insert(id.to_owned(), KnownLoop { since, last_seen: now });
        since
    }
}

//! When a unit's row of failures began and when it ended, from what systemd wrote about its runs.

use std::ops::ControlFlow;

use jiff::{SignedDuration, Timestamp};
use mcp_common::Result;

use super::journal::{self, Order};
use super::record::{Record, UNIT_FAILED, UNIT_STARTED, UNIT_SUCCEEDED};
use crate::model::time::Window;

const MOST_RECORDS: usize = 4000;
/// A unit that has stayed up this long is no longer in a loop.
pub(crate) const STILL_LOOPING: SignedDuration = SignedDuration::from_mins(10);

#[derive(Clone, Copy)]
enum Turn {
    Started,
    Succeeded,
    Failed,
}

/// The first failure since the unit last succeeded or stayed up.
pub(crate) async fn failing_since(unit: &str, restarts: usize, now: Timestamp) -> Result<Option<Timestamp>> {
    let ever = Window { start: Timestamp::UNIX_EPOCH, end: now };
    let (mut first, mut failures) = (None, 0_i32);
    let is_whole = follow(unit, ever, Order::NewestFirst, |turn, time| {
        match turn {
            Turn::Failed => (first, failures) = (Some(time), failures + 1),
            Turn::Started if first.is_none_or(|failed| failed.duration_since(time) < STILL_LOOPING) => {}
            Turn::Started | Turn::Succeeded => return ControlFlow::Break(()),
        }
        ControlFlow::Continue(())
    })
    .await?;
    let Some(oldest_read) = first.filter(|_| !is_whole) else { return Ok(first) };

    // Too long a loop to read. It began with the first of the restarts that systemd counts, if that fits their pace.
    let pace = now.duration_since(oldest_read) / failures;
    let longest_span = pace.saturating_mul(i32::try_from(restarts).unwrap_or(i32::MAX)).saturating_mul(2);
    let within_reach = Window { start: now.checked_sub(longest_span).unwrap_or(ever.start), end: now };
    let mut first_restart = None;
    journal::walk(&["_PID=1", &format!("UNIT={unit}"), "N_RESTARTS=1"], within_reach, Order::NewestFirst, |record| {
        first_restart = Some(record.time);
        ControlFlow::Break(())
    })
    .await?;
    let Some(end) = first_restart.filter(|restart| *restart < oldest_read) else { return Ok(first) };
    follow(unit, Window { end, ..ever }, Order::NewestFirst, |_, failed| {
        first = Some(failed);
        ControlFlow::Break(())
    })
    .await?;
    Ok(first)
}

/// When the unit first succeeded within `window`, or began a run that stayed up. Otherwise its last failure in it.
pub(crate) async fn recovery(unit: &str, window: Window) -> Result<Option<Timestamp>> {
    let (mut started, mut last_turn): (Option<Timestamp>, _) = (None, None);
    follow(unit, window, Order::OldestFirst, |turn, time| {
        last_turn = Some(time);
        match turn {
            Turn::Started => started = started.or(Some(time)),
            Turn::Failed if started.is_none_or(|start| time.duration_since(start) < STILL_LOOPING) => started = None,
            Turn::Failed | Turn::Succeeded => return ControlFlow::Break(()),
        }
        ControlFlow::Continue(())
    })
    .await?;
    Ok(started.or(last_turn))
}

/// False if there were too many turns to visit.
async fn follow(
    unit: &str,
    window: Window,
    order: Order,
    mut visit: impl FnMut(Turn, Timestamp) -> ControlFlow<()>,
) -> Result<bool> {
    let [failed, started, succeeded] = [UNIT_FAILED, UNIT_STARTED, UNIT_SUCCEEDED].map(|id| format!("MESSAGE_ID={id}"));
    let mut count = 0;
    journal::walk(&["_PID=1", &format!("UNIT={unit}"), &failed, &started, &succeeded], window, order, |record| {
        count += 1;
        match turn_of(&record) {
            _ if count > MOST_RECORDS => ControlFlow::Break(()),
            Some(turn) => visit(turn, record.time),
            None => ControlFlow::Continue(()),
        }
    })
    .await?;
    Ok(count <= MOST_RECORDS)
}

fn turn_of(record: &Record) -> Option<Turn> {
    match record.message_id.as_deref()? {
        UNIT_FAILED => Some(Turn::Failed),
        UNIT_STARTED => Some(Turn::Started),
        UNIT_SUCCEEDED => Some(Turn::Succeeded),
        _ => None,
    }
}

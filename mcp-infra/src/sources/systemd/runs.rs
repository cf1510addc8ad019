//! When a unit's row of failures began and when it ended, from what systemd wrote about its runs.

use std::ops::ControlFlow;

use jiff::{SignedDuration, Timestamp};
use mcp_common::Result;

use super::client::Systemd;
use super::journal::{self, Order};
use super::record::{Record, UNIT_FAILED, UNIT_STARTED, UNIT_SUCCEEDED};
use crate::model::time::Window;

const MOST_RECORDS: usize = 4000;
/// A unit that has stayed up this long is no longer in a loop.
pub(crate) const STILL_LOOPING: SignedDuration = SignedDuration::from_mins(10);

#[derive(Clone, Copy)]
enum RunEvent {
    Started,
    Succeeded,
    Failed,
}

/// The first failure since the unit last succeeded or stayed up.
pub(crate) async fn failing_since(
    systemd: &Systemd,
    unit: &str,
    restarts: usize,
    now: Timestamp,
) -> Result<Option<Timestamp>> {
    let ever = Window { start: Timestamp::UNIX_EPOCH, end: now };
    let (mut first, mut failures) = (None, 0_i32);
    let is_whole = follow(systemd, unit, ever, Order::NewestFirst, |event, time| {
        match event {
            RunEvent::Failed => (first, failures) = (Some(time), failures + 1),
            RunEvent::Started if first.is_none_or(|failed| failed.duration_since(time) < STILL_LOOPING) => {}
            RunEvent::Started | RunEvent::Succeeded => return ControlFlow::Break(()),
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
    journal::walk(
        systemd,
        &["_PID=1", &format!("UNIT={unit}"), "N_RESTARTS=1"],
        within_reach,
        Order::NewestFirst,
        |record| {
            first_restart = Some(record.time);
            ControlFlow::Break(())
        },
    )
    .await?;
    let Some(end) = first_restart.filter(|restart| *restart < oldest_read) else { return Ok(first) };
    follow(systemd, unit, Window { end, ..ever }, Order::NewestFirst, |_, failed| {
        first = Some(failed);
        ControlFlow::Break(())
    })
    .await?;
    Ok(first)
}

/// When the unit first succeeded within `window`, or began a run that stayed up. Otherwise its last failure in it.
pub(crate) async fn recovery(systemd: &Systemd, unit: &str, window: Window) -> Result<Option<Timestamp>> {
    let (mut started, mut last_event): (Option<Timestamp>, _) = (None, None);
    follow(systemd, unit, window, Order::OldestFirst, |event, time| {
        last_event = Some(time);
        match event {
            RunEvent::Started => started = started.or(Some(time)),
            RunEvent::Failed if started.is_none_or(|start| time.duration_since(start) < STILL_LOOPING) => {
                started = None;
            }
            RunEvent::Failed | RunEvent::Succeeded => return ControlFlow::Break(()),
        }
        ControlFlow::Continue(())
    })
    .await?;
    Ok(started.or(last_event))
}

/// False if there were too many events to visit.
async fn follow(
    systemd: &Systemd,
    unit: &str,
    window: Window,
    order: Order,
    mut visit: impl FnMut(RunEvent, Timestamp) -> ControlFlow<()>,
) -> Result<bool> {
    let [failed, started, succeeded] = [UNIT_FAILED, UNIT_STARTED, UNIT_SUCCEEDED].map(|id| format!("MESSAGE_ID={id}"));
    let mut count = 0;
    journal::walk(
        systemd,
        &["_PID=1", &format!("UNIT={unit}"), &failed, &started, &succeeded],
        window,
        order,
        |record| {
            count += 1;
            match event_of(&record) {
                _ if count > MOST_RECORDS => ControlFlow::Break(()),
                Some(event) => visit(event, record.time),
                None => ControlFlow::Continue(()),
            }
        },
    )
    .await?;
    Ok(count <= MOST_RECORDS)
}

fn event_of(record: &Record) -> Option<RunEvent> {
    match record.message_id.as_deref()? {
        UNIT_FAILED => Some(RunEvent::Failed),
        UNIT_STARTED => Some(RunEvent::Started),
        UNIT_SUCCEEDED => Some(RunEvent::Succeeded),
        _ => None,
    }
}

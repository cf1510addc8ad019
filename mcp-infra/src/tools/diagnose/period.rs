//! The period that a diagnosis is about.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use mcp_common::duration::whole_second;
use mcp_common::{Error, Result, call};

use crate::model::survey::Scope;
use crate::model::thresholds::Thresholds;
use crate::model::time::Window;

/// The period that is looked at when `since` is not given.
const USUAL_PERIOD: Duration = Duration::from_hours(1);
/// An `until` nearer to now than this asks about the present.
const PRESENT: SignedDuration = SignedDuration::from_secs(30);
/// "At 03:12" also means the minutes after it, when its alerts fire.
pub(super) const AFTERMATH: SignedDuration = SignedDuration::from_mins(5);
const LONGEST_PERIOD: Duration = Duration::from_hours(31 * 24);

pub(super) fn scope(since: Option<&str>, until: Option<&str>, now: Timestamp, thresholds: Thresholds) -> Result<Scope> {
    let mut window = Window::parse(("since", since), ("until", until), USUAL_PERIOD, &call::local(now))?;
    if window.start > now {
        return Err(Error::caller(format!("That period is in the future: it is now {:.0}.", call::local(now))));
    }
    let is_past = window.end < now - PRESENT;
    if is_past && since.is_none() {
        window.end += AFTERMATH;
    }
    window = Window { start: whole_second(window.start), end: whole_second(window.end.min(now)) };
    if window.length() > LONGEST_PERIOD {
        return Err(Error::caller("The period from `since` to `until` can be at most 31 days."));
    }
    Ok(Scope { now, window, wants_present: !is_past, wants_history: is_past || since.is_some(), thresholds })
}

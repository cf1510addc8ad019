//! Instants and periods, as people and programs write them.

use std::fmt;
use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use mcp_common::{Error, Result, duration, text};

/// March 1973. A smaller number is more likely a year, a date or a length without its unit.
const EARLIEST_UNIX_SECONDS: i128 = 100_000_000;

/// Reads RFC 3339 (UTC if it has no offset), a Unix time, `now`, `now-1h`, or `1h` for an hour ago.
/// `argument` is the name that an error blames.
pub(crate) fn parse_instant(argument: &str, typed: &str, now: Timestamp) -> Result<Timestamp> {
    let typed = typed.trim();
    unix(typed).or_else(|| calendar(typed)).or_else(|| relative(typed, now)).ok_or_else(|| {
        Error::caller(format!(
            "`{argument}` is not a time: \"{}\". Use RFC 3339 (2026-01-31T03:12:00Z), Unix seconds or milliseconds, \
             now, now-1h, or 1h for an hour ago (units: s, m, h, d, w).",
            text::truncate(typed, 60)
        ))
    })
}

/// Seconds, or milli-, micro- or nanoseconds: the size of the number tells which.
fn unix(typed: &str) -> Option<Timestamp> {
    let (whole, fraction) = typed.split_once('.').unwrap_or((typed, ""));
    let whole: i128 = whole.parse().ok()?;
    let billionths: u32 = format!("{fraction:0<9}").get(..9)?.parse().ok()?;
    let plausible = EARLIEST_UNIX_SECONDS..EARLIEST_UNIX_SECONDS * 1000;
    let per_second =
        [1, 1000, 1_000_000, 1_000_000_000].into_iter().find(|per_second| plausible.contains(&(whole / per_second)))?;
    Timestamp::from_nanosecond((whole * 1_000_000_000 + i128::from(billionths)) / per_second).ok()
}

fn calendar(typed: &str) -> Option<Timestamp> {
    // Without this, 20260131 would pass as a date although it could be seconds.
    if !typed.contains('-') {
        return None;
    }
    let typed = typed.trim_end_matches("UTC").trim_end();
    // A zone name without an offset must not be read as UTC.
    let without_zone = || typed.parse::<DateTime>().ok().filter(|_| !typed.contains('['));
    typed.parse().ok().or_else(|| Offset::UTC.to_timestamp(without_zone()?).ok())
}

fn relative(typed: &str, now: Timestamp) -> Option<Timestamp> {
    // 03:12:00 is a time of day, though it would pass as a length.
    if typed.contains(':') {
        return None;
    }
    let shift = match typed.split_at_checked(3) {
        Some((word, rest)) if word.eq_ignore_ascii_case("now") => match rest.trim_start() {
            "" => return Some(now),
            signed if signed.starts_with(['-', '+']) => signed,
            _ => return None,
        },
        _ => typed.trim_end_matches("ago"),
    };
    match shift.strip_prefix('+') {
        Some(ahead) => now.checked_add(duration::parse(ahead)?).ok(),
        None => now.checked_sub(duration::parse(shift.strip_prefix('-').unwrap_or(shift))?).ok(),
    }
}

/// A period whose start is not after its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Window {
    pub start: Timestamp,
    pub end: Timestamp,
}

impl Window {
    /// From two arguments, each with its name. The end defaults to `now`, and the start to `usual_length` before the end.
    pub(crate) fn parse(
        (start_name, start): (&str, Option<&str>),
        (end_name, end): (&str, Option<&str>),
        usual_length: Duration,
        now: Timestamp,
    ) -> Result<Self> {
        let end = end.map_or(Ok(now), |end| parse_instant(end_name, end, now))?;
        let start = match start {
            Some(start) => parse_instant(start_name, start, now)?,
            None => Self::ending_at(end, usual_length).start,
        };
        if start > end {
            return Err(Error::caller(format!(
                "`{start_name}` ({start}) is after `{end_name}` ({end}). A bare length such as 1h counts back from now."
            )));
        }
        Ok(Self { start, end })
    }

    pub(crate) fn ending_at(end: Timestamp, length: Duration) -> Self {
        Self { start: end.checked_sub(length).unwrap_or(Timestamp::MIN), end }
    }

    pub(crate) fn length(self) -> Duration {
        self.end.duration_since(self.start).unsigned_abs()
    }
}

/// "the 1h to 2026-01-31T03:12:00Z"
impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} to {}", duration::describe(self.length()), self.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn now() -> Timestamp {
        "2026-01-31T04:00:00Z".parse().unwrap()
    }

    fn parsed(typed: &str) -> Result<String> {
        parse_instant("time", typed, now()).map(|instant| instant.to_string())
    }

    #[test]
    fn every_spelling_of_an_hour_ago_is_the_same_instant() {
        let spellings = "2026-01-31T03:00:00Z|2026-01-31t04:00:00+01:00|2026-01-31 03:00|2026-01-31 03:00:00 UTC|1769828400|\
            1769828400.0|1769828400000|1769828400000000000|now-1h|NOW - 60m| 1h |-1h|1 hour ago|3600s";
        for typed in spellings.split('|') {
            assert_eq!(parsed(typed).as_deref(), Ok("2026-01-31T03:00:00Z"), "{typed}");
        }
    }

    #[test]
    fn fractions_dates_and_the_future_are_read() {
        assert_eq!(parsed("1769828400.25").unwrap(), "2026-01-31T03:00:00.25Z");
        assert_eq!(parsed("1769828400250").unwrap(), "2026-01-31T03:00:00.25Z");
        assert_eq!(parsed("2026-01-30").unwrap(), "2026-01-30T00:00:00Z");
        assert_eq!(parsed("now+1d").unwrap(), "2026-02-01T04:00:00Z");
        assert_eq!(parsed("Now").unwrap(), "2026-01-31T04:00:00Z");
    }

    #[test]
    fn what_could_mean_several_things_is_refused() {
        let unclear = "60|2026|20260131|03:12|03:12:00|01/02/2026|now1h|now-|now-1M|now/d|2026-01-31T03:00[Europe/Madrid]|2026-02-30|é|99999w99999999d";
        for typed in unclear.split('|') {
            assert!(parsed(typed).is_err_and(|error| error.to_string().starts_with("`time` is not a time")), "{typed}");
        }
    }

    #[test]
    fn a_window_fills_in_its_ends_and_refuses_to_run_backwards() {
        let window = |start, end| Window::parse(("since", start), ("until", end), Duration::from_mins(30), now());
        assert_eq!(window(None, Some("1h")).unwrap().to_string(), "the 30m to 2026-01-31T03:00:00Z");
        assert_eq!(window(Some("2d"), None).unwrap().to_string(), "the 2d to 2026-01-31T04:00:00Z");
        assert!(window(Some("1h"), Some("2h")).unwrap_err().to_string().contains("is after `until`"));
    }
}

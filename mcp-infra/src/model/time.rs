//! Instants and periods, as people and programs write them.

use std::fmt;
use std::time::Duration;

use jiff::civil::{DateTime, Time};
use jiff::{Span, Timestamp, ToSpan, ZonedDateTime};
use mcp_common::{Error, Result, duration, text, zone};

/// March 1973. A smaller number is more likely a year, a date or a length without its unit.
const EARLIEST_UNIX_SECONDS: i128 = 100_000_000;

/// Reads RFC 3339, a Unix time, `yesterday 22:00`, Grafana's `now-1d/d`, or `1h` for an hour ago.
/// What has no offset, and no zone's name after it, is in the zone of `now`. `argument` is the name that an error blames.
pub(crate) fn parse_instant(argument: &str, typed: &str, now: &ZonedDateTime) -> Result<Timestamp> {
    parse(argument, typed, now).map(|read| read.instant)
}

struct Read {
    instant: Timestamp,
    /// Where the day or Grafana's unit that starts at `instant` ends.
    end: Option<Timestamp>,
    /// As the end of a period, `now/d` is the end of the day.
    rounds_up: bool,
}

impl Read {
    fn exactly(instant: Timestamp) -> Self {
        Self { instant, end: None, rounds_up: false }
    }

    fn whole(start: &ZonedDateTime, length: Span) -> Option<Self> {
        Some(Self { end: Some(start.checked_add(length).ok()?.timestamp()), ..Self::exactly(start.timestamp()) })
    }
}

fn parse(argument: &str, typed: &str, now: &ZonedDateTime) -> Result<Read> {
    let typed = typed.trim();
    let in_zone = |typed, now: &ZonedDateTime| day(typed, now).or_else(|| relative(typed, now));
    let in_named_zone = || {
        let (rest, name) = typed.trim_end_matches(']').rsplit_once([' ', '['])?;
        in_zone(rest.trim_end(), &now.with_time_zone(zone::named(name).ok()?))
    };
    let exact = unix(typed).or_else(|| typed.parse().ok().filter(|_| typed.contains('-'))).map(Read::exactly);
    exact.or_else(|| in_zone(typed, now)).or_else(in_named_zone).ok_or_else(|| {
        Error::caller(format!(
            "`{argument}` is not a time: \"{}\". Use 2026-01-31T03:12:00Z, 2026-01-31 04:12 Europe/Madrid, today, \
             yesterday 22:00, Unix seconds, now/d, or 1h for an hour ago (units: s, m, h, d, w).",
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

/// A date, `today` or `yesterday`, with or without a time of day; or the last `midnight`.
fn day(typed: &str, now: &ZonedDateTime) -> Option<Read> {
    let lower = Some(typed.to_lowercase()).filter(|it| it != "midnight").unwrap_or_else(|| "today 00:00".to_owned());
    let in_words = [("today", Some(now.date())), ("yesterday", now.date().yesterday().ok())];
    let (date, time) = if let Some((date, time)) =
        in_words.iter().find_map(|(word, date)| Some(((*date)?, lower.strip_prefix(word)?)))
    {
        let time = time.trim().trim_start_matches("at").trim_start();
        (
            date,
            if time.is_empty() {
                None
            } else {
                Some(format!("{time:0>5}").parse::<Time>().ok().filter(|_| time.contains(':'))?)
            },
        )
    } else {
        // 20260131 could be seconds, and jiff would drop a zone in brackets or an offset.
        let has_own_zone = typed.contains(['[', '+']) || typed.matches('-').count() != 2;
        let stated = typed.parse::<DateTime>().ok().filter(|_| !has_own_zone)?;
        (stated.date(), (typed.len() > "2026-01-31".len()).then(|| stated.time()))
    };
    let moment = date.to_datetime(time.unwrap_or_default()).to_zoned_datetime(now.time_zone().clone()).ok()?;
    if time.is_some() { Some(Read::exactly(moment.timestamp())) } else { Read::whole(&moment, 1.day()) }
}

fn relative(typed: &str, now: &ZonedDateTime) -> Option<Read> {
    // 03:12:00 is a time of day, though it would pass as a length.
    if typed.contains(':') {
        return None;
    }
    let (shift, unit) = match typed.split_at_checked(3) {
        Some((word, rest)) if word.eq_ignore_ascii_case("now") => {
            let (shift, unit) = rest.split_once('/').map_or((rest, None), |(shift, unit)| (shift, Some(unit.trim())));
            (Some(shift.trim()).filter(|shift| shift.is_empty() || shift.starts_with(['-', '+']))?, unit)
        }
        _ => (Some(typed.trim_end_matches("ago").trim()).filter(|shift| !shift.is_empty())?, None),
    };
    let moment = if shift.is_empty() { now.clone() } else { shifted(now, shift, unit.is_some())? };
    match unit {
        None => Some(Read::exactly(moment.timestamp())),
        Some(unit) => Some(Read { rounds_up: true, ..whole_unit(&moment, unit)? }),
    }
}

/// A day is 24 hours, unless the result is to be rounded: it must then not slip over a midnight when the clocks change.
fn shifted(now: &ZonedDateTime, shift: &str, by_calendar: bool) -> Option<ZonedDateTime> {
    let (sign, length) =
        shift.strip_prefix('+').map_or((-1, shift.strip_prefix('-').unwrap_or(shift)), |ahead| (1, ahead));
    let counted = |unit: char| length.trim().strip_suffix(unit)?.parse::<u16>().ok();
    let span = match (counted('M'), counted('y'), counted('w'), counted('d')) {
        (Some(months), ..) => Span::new().try_months(months),
        (_, Some(years), ..) => Span::new().try_years(years),
        (_, _, Some(weeks), _) if by_calendar => Span::new().try_weeks(weeks),
        (.., Some(days)) if by_calendar => Span::new().try_days(days),
        _ => Span::try_from(duration::parse(length)?),
    };
    now.checked_add(span.ok()?.checked_mul(sign).ok()?).ok()
}

/// Weeks start on Monday.
fn whole_unit(moment: &ZonedDateTime, unit: &str) -> Option<Read> {
    let truncated = |unit| moment.round(jiff::ZonedDateTimeRound::new().smallest(unit).mode(jiff::RoundMode::Trunc));
    let midnight = |day: Result<ZonedDateTime, jiff::Error>| day?.start_of_day();
    let (start, length) = match unit {
        "m" => (truncated(jiff::Unit::Minute), 1.minute()),
        "h" => (truncated(jiff::Unit::Hour), 1.hour()),
        "d" => (moment.start_of_day(), 1.day()),
        "w" => (midnight(moment.checked_sub(moment.weekday().to_monday_zero_offset().days())), 1.week()),
        "M" => (midnight(moment.first_of_month()), 1.month()),
        "y" => (midnight(moment.first_of_year()), 1.year()),
        _ => return None,
    };
    Read::whole(&start.ok()?, length)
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
        now: &ZonedDateTime,
    ) -> Result<Self> {
        let start = start.map(|start| parse_instant(start_name, start, now)).transpose()?;
        let end = match end.map(|end| parse(end_name, end, now)).transpose()? {
            // From yesterday until yesterday is that whole day.
            Some(Read { instant, end: Some(end), rounds_up }) if rounds_up || Some(instant) == start => {
                end.min(now.timestamp()).max(instant)
            }
            Some(read) => read.instant,
            None => now.timestamp(),
        };
        let start = start.unwrap_or_else(|| Self::ending_at(end, usual_length).start);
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

/// "7s", "3d 4h"
pub(crate) fn age(then: Timestamp, now: Timestamp) -> String {
    duration::describe(Duration::from_secs(now.duration_since(then).as_secs().max(1).unsigned_abs()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn now() -> ZonedDateTime {
        "2026-01-31T04:00:00Z[UTC]".parse().unwrap()
    }

    fn parsed(typed: &str) -> Result<String> {
        parse_instant("time", typed, &now()).map(|instant| instant.to_string())
    }

    #[test]
    fn every_spelling_of_an_hour_ago_is_the_same_instant() {
        let spellings = "2026-01-31T03:00:00Z|2026-01-31t04:00:00+01:00|2026-01-31 03:00|2026-01-31 03:00:00 UTC|1769828400|\
            1769828400.0|1769828400000|1769828400000000000|now-1h|NOW - 60m| 1h |-1h|1 hour ago|3600s|\
            2026-01-31T04:00:00 Europe/Madrid|2026-01-31T04:00[Europe/Madrid]|Today 3:00|today at 22:00 america/new_york";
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
        let unclear = "60|2026|20260131|03:12|03:12:00|01/02/2026|now1h|now-|now/q|2026-01-31 03:00 EST|2026-01-31 03:00+01:00 Tokyo|today 3|2026-02-30|é|99999w99999999d";
        for typed in unclear.split('|') {
            assert!(parsed(typed).is_err_and(|error| error.to_string().starts_with("`time` is not a time")), "{typed}");
        }
    }

    #[test]
    fn days_and_grafanas_units_are_those_of_the_zone() {
        // Half an hour into the day after the clocks went forward.
        let now = "2026-03-30T00:30:00+02:00[Europe/Madrid]".parse().unwrap();
        for (since, until, start, end) in [
            ("yesterday", "today", "03-28T23:00", "03-29T22:00"),
            ("yesterday", "Midnight", "03-28T23:00", "03-29T22:00"),
            ("yesterday", "Yesterday", "03-28T23:00", "03-29T22:00"),
            ("now-1d/d", "now-1d/d", "03-28T23:00", "03-29T22:00"),
            ("now/w", "now/d", "03-29T22:00", "03-29T22:30"),
            ("now-1M/M", "now-1M/M", "01-31T23:00", "02-28T23:00"),
            ("now/M", "now", "02-28T23:00", "03-29T22:30"),
            ("2026-03-01 12:00", "2026-03-01 12:00 UTC", "03-01T11:00", "03-01T12:00"),
        ] {
            let window = Window::parse(("since", Some(since)), ("until", Some(until)), Duration::ZERO, &now).unwrap();
            let expected = [start, end].map(|time| format!("2026-{time}:00Z"));
            assert_eq!([window.start, window.end].map(|time| time.to_string()), expected, "{since} to {until}");
        }
    }

    #[test]
    fn a_window_fills_in_its_ends_and_refuses_to_run_backwards() {
        let window = |start, end| Window::parse(("since", start), ("until", end), Duration::from_mins(30), &now());
        assert_eq!(window(None, Some("1h")).unwrap().to_string(), "the 30m to 2026-01-31T03:00:00Z");
        assert_eq!(window(Some("2d"), None).unwrap().to_string(), "the 2d to 2026-01-31T04:00:00Z");
        assert!(window(Some("1h"), Some("2h")).unwrap_err().to_string().contains("is after `until`"));
    }
}

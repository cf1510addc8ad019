//! Lengths of time, as people type and read them.

use std::time::Duration;

use jiff::{SignedDuration, Span, SpanRelativeTo, Timestamp};

/// Reads "90s", "1h30m", "1.5h", "2 days", "1w" or "PT5M", in any letter case.
///
/// A day is 24 hours. Months and years have no fixed length, so they give `None`.
pub fn parse(text: &str) -> Option<Duration> {
    // Lower-casing would turn Grafana's month, "1M", into a minute.
    let text = text.trim();
    if text.strip_suffix('M').is_some_and(|count| count.trim().parse::<u32>().is_ok()) {
        return None;
    }
    let span: Span = text.to_lowercase().parse().ok()?;
    let length: SignedDuration = span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?;
    length.try_into().ok()
}

/// Writes a length in its two largest units: "3d 4h", "12m 5s", "250ms".
pub fn describe(length: Duration) -> String {
    const UNITS: [(u64, &str); 4] = [(86_400, "d"), (3_600, "h"), (60, "m"), (1, "s")];
    let seconds = length.as_secs();
    let mut units = UNITS.into_iter().skip_while(|(size, _)| seconds < *size);
    match (units.next(), units.next()) {
        (Some((size, unit)), Some((next_size, next_unit))) if seconds % size >= next_size => {
            format!("{}{unit} {}{next_unit}", seconds / size, seconds % size / next_size)
        }
        (Some((size, unit)), _) => format!("{}{unit}", seconds / size),
        (None, _) if length.is_zero() => "0s".to_owned(),
        (None, _) => format!("{}ms", length.as_millis()),
    }
}

/// An instant without its fraction of a second, which only lengthens an answer.
pub fn whole_second(time: Timestamp) -> Timestamp {
    Timestamp::from_second(time.as_second()).unwrap_or(time)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_usual_spellings() {
        let cases =
            [("90s", 90), ("1h30m", 5400), ("1.5H", 5400), (" 2 days ", 172_800), ("1w", 604_800), ("PT5M", 300)];
        for (text, seconds) in cases {
            assert_eq!(parse(text), Some(Duration::from_secs(seconds)), "{text}");
        }
    }

    #[test]
    fn refuses_what_has_no_one_length() {
        for text in ["", "5", "-1h", "1M", "1 month", "soon", "99999999999999999999h"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }

    #[test]
    fn describes_in_two_units() {
        let described = [0, 250, 45_000, 725_000, 3_600_000, 273_660_000].map(|ms| describe(Duration::from_millis(ms)));
        assert_eq!(described, ["0s", "250ms", "45s", "12m 5s", "1h", "3d 4h"]);
    }
}

//! Lap and sector times, in the timing system's own unit so that sums and matches are exact.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Sub};

use jiff::{SignedDuration, Timestamp};

/// A time or a gap, in thousandths of a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Millis(pub i64);

impl Millis {
    /// `None` unless it is positive and under a day: the feed's zeros are not times.
    pub(crate) fn from_seconds(seconds: f64) -> Option<Self> {
        let duration = SignedDuration::try_from_secs_f64(seconds + 0.0005).ok()?;
        i64::try_from(duration.as_millis()).ok().filter(|millis| (1..86_400_000).contains(millis)).map(Self)
    }

    /// From `1:30.984`, `38.9` or `1:02:03.456`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let seconds = text.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?));
        Self::from_seconds(seconds?)
    }

    pub(crate) fn between(start: Timestamp, end: Timestamp) -> Self {
        Self(end.as_millisecond() - start.as_millisecond())
    }

    pub(crate) fn after(self, start: Timestamp) -> Option<Timestamp> {
        start.checked_add(SignedDuration::from_millis(self.0)).ok()
    }

    pub(crate) fn seconds(self) -> f64 {
        self.0 as f64 / 1000.0
    }

    /// A gap in a sentence: "0.026 s", and "75.300 s" past a minute.
    pub(crate) fn in_words(self) -> String {
        format!("{:.3} s", self.seconds())
    }

    pub(crate) fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// Halves round away from zero, so that swapping two drivers only changes the sign.
    pub(crate) fn median(values: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut values: Vec<_> = values.into_iter().collect();
        values.sort_unstable();
        let sum = values.get(values.len() / 2)?.0 + values.get((values.len() - 1) / 2)?.0;
        Some(Self(sum / 2 + sum % 2))
    }
}

/// As a timing screen shows it: `1:30.984`, or `38.896` under a minute.
impl fmt::Display for Millis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        let (seconds, fraction) = (self.0.abs() / 1000, self.0.abs() % 1000);
        match seconds / 60 {
            0 => write!(f, "{sign}{seconds}.{fraction:03}"),
            minutes => write!(f, "{sign}{minutes}:{:02}.{fraction:03}", seconds % 60),
        }
    }
}

impl Add for Millis {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Millis {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Sum for Millis {
    fn sum<I: Iterator<Item = Self>>(times: I) -> Self {
        times.fold(Self(0), Add::add)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_like_a_timing_screen() {
        let shown = [90_984, 61_005, 38_870, 26, -137].map(|millis| Millis(millis).to_string());
        assert_eq!(shown, ["1:30.984", "1:01.005", "38.870", "0.026", "-0.137"]);
    }

    #[test]
    fn impossible_times_are_missing() {
        assert_eq!([0.0, -1.0, 1e300, f64::NAN].map(Millis::from_seconds), [None; 4]);
    }

    #[test]
    fn median_takes_the_middle() {
        assert_eq!(Millis::median([]), None);
        assert_eq!(Millis::median([900, 1, 5].map(Millis)), Some(Millis(5)));
        assert_eq!(Millis::median([-70, -66, 3, -500].map(Millis)), Some(Millis(-68)));
    }

    proptest! {
        #[test]
        fn seconds_round_trip(millis in 1..10_000_000_i64) {
            prop_assert_eq!(Millis::from_seconds(Millis(millis).seconds()), Some(Millis(millis)));
        }

        #[test]
        fn negating_every_gap_negates_the_median(gaps in prop::collection::vec(-5000..5000_i64, 1..20)) {
            let median = |sign: i64| Millis::median(gaps.iter().map(|gap| Millis(sign * gap))).unwrap().0;
            prop_assert_eq!(median(1), -median(-1));
        }
    }
}

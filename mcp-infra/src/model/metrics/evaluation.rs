//! When a query is evaluated: at one instant, or at every step of a period.

use std::fmt;
use std::time::Duration;

use jiff::Timestamp;
use mcp_common::{Error, Result, duration};

use crate::model::time::Window;

/// Prometheus refuses more.
const MOST_STEPS: u32 = 11_000;
/// Enough for a step of 15 s, the usual scrape interval, over an hour.
const MOST_CHOSEN_STEPS: u32 = 300;
const ROUND_STEP_SECONDS: [u64; 15] = [1, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200];
const DAY_SECONDS: u64 = 86_400;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Evaluation {
    At(Timestamp),
    Over(Range),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Range {
    pub window: Window,
    pub step: Duration,
}

impl Range {
    pub(crate) fn with_chosen_step(window: Window) -> Self {
        let least = (window.length() / MOST_CHOSEN_STEPS).as_secs();
        let round = ROUND_STEP_SECONDS.into_iter().find(|seconds| *seconds >= least);
        Self { window, step: Duration::from_secs(round.unwrap_or(least.next_multiple_of(DAY_SECONDS))) }
    }

    /// `typed` is a length such as `5m`, or a number of seconds.
    pub(crate) fn with_step(window: Window, typed: &str) -> Result<Self> {
        let seconds = || Duration::try_from_secs_f64(typed.trim().parse().ok()?).ok();
        let step = seconds().or_else(|| duration::parse(typed)).filter(|step| step.as_millis() > 0);
        let step = step.ok_or_else(|| Error::caller("`step` must be a length above zero, such as 30s, 5m or 1h."))?;
        if window.length() > step.saturating_mul(MOST_STEPS) {
            let least = (window.length() / MOST_STEPS).as_secs() + 1;
            return Err(Error::caller(format!(
                "`step` is too small: Prometheus allows {MOST_STEPS} steps. Over {window} use {least}s or more, or leave `step` out."
            )));
        }
        Ok(Self { window, step })
    }

    /// Starts up to a step later, so that its last point is at the end of the period.
    pub(crate) fn ending_on_a_step(self) -> Self {
        let spare = self.window.length().as_millis() % self.step.as_millis().max(1);
        let start = self.window.start.checked_add(Duration::from_millis(u64::try_from(spare).unwrap_or_default()));
        Self { window: Window { start: start.unwrap_or(self.window.start), ..self.window }, ..self }
    }

    /// How many points a series without gaps has.
    pub(crate) fn points(self) -> usize {
        usize::try_from(self.window.length().as_millis() / self.step.as_millis().max(1) + 1).unwrap_or(usize::MAX)
    }
}

impl Evaluation {
    pub(crate) fn end(self) -> Timestamp {
        match self {
            Self::At(time) => time,
            Self::Over(range) => range.window.end,
        }
    }
}

/// "at 2026-01-31T03:12:00Z", "over the 1h to 2026-01-31T03:12:00Z"
impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::At(time) => write!(f, "at {time}"),
            Self::Over(range) => write!(f, "over {}", range.window),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn window(seconds: i64) -> Window {
        Window { start: Timestamp::UNIX_EPOCH, end: Timestamp::from_second(seconds).unwrap() }
    }

    #[test]
    fn the_chosen_step_is_round_and_grows_with_the_period() {
        let steps =
            [0, 300, 3600, 86_400, 604_800, 86_400 * 400].map(|seconds| Range::with_chosen_step(window(seconds)).step);
        assert_eq!(steps.map(duration::describe), ["1s", "1s", "15s", "5m", "1h", "2d"]);
    }

    #[test]
    fn a_typed_step_is_a_length_or_seconds_within_the_limit() {
        assert_eq!(Range::with_step(window(3600), "1m"), Range::with_step(window(3600), "60"));
        assert_eq!(Range::with_step(window(11_000), "1").unwrap().points(), 11_001);
        assert!(Range::with_step(window(11_001), "1").unwrap_err().to_string().contains("use 2s or more"));
        for typed in ["0", "0s", "-5", "NaN", "often"] {
            assert!(Range::with_step(window(60), typed).is_err(), "{typed}");
        }
    }
}

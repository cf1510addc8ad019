//! Which series are read, over what time, and with which queries.

use std::time::Duration;

use jiff::Timestamp;
use mcp_common::{Error, Result, duration, text};

use super::shift::FEWEST_EARLIER_POINTS;
use crate::model::metrics::evaluation::{Evaluation, Range};
use crate::model::metrics::promql::Matchers;
use crate::model::metrics::series::{NAME_LABEL, Series, one_of};
use crate::model::time::Window;

/// With 90 to 135 points each, a reply of this many stays under the limit on a body.
pub(super) const MOST_SERIES: usize = 10_000;
const STEPS_IN_WINDOW: u32 = 30;
/// Prometheus's default scrape interval. A shorter step would often hold no sample.
pub(super) const SHORTEST_STEP: Duration = Duration::from_mins(1);
const COUNT_LOOKBACK: Duration = Duration::from_mins(5);
const SHORTEST_WINDOW: Duration = Duration::from_mins(2);
/// A rate needs one point more than a gauge, and the first may fall between two steps.
const SHORTEST_FITTED_STEPS: u32 = 7;
const SHORTEST_BASELINE: Duration = Duration::from_hours(1);

#[derive(Clone, Copy, Debug)]
pub(super) struct Periods {
    pub window: Window,
    /// How far before the window its series are read, to learn their level and noise.
    pub baseline: Duration,
    pub step: Duration,
}

impl Periods {
    pub(super) fn around(window: Window) -> Result<Self> {
        if window.length() < SHORTEST_WINDOW {
            return Err(Error::caller(format!(
                "`since` must be at least {} before `until`, and in the past.",
                duration::describe(SHORTEST_WINDOW)
            )));
        }
        let nearest_minutes = (window.length() / STEPS_IN_WINDOW + SHORTEST_STEP / 2).as_secs() / 60;
        let step = Duration::from_mins(nearest_minutes).max(SHORTEST_STEP);
        Ok(Self { window, baseline: (window.length() * 2).max(SHORTEST_BASELINE), step })
    }

    /// With the baseline cut to the history that there is, if that is some but not all of it.
    pub(super) fn cut_to(self, first_sample: Timestamp) -> Option<Self> {
        let minutes = u64::try_from(self.window.start.duration_since(first_sample).as_mins()).ok()?;
        let baseline = Duration::from_mins(minutes);
        (minutes > 0 && baseline + self.step < self.baseline).then_some(Self { baseline, ..self })
    }

    /// Whether a history that begins then leaves too little before the window to compare with.
    pub(super) fn lacks_baseline(self, first_point: Timestamp) -> bool {
        let steps_before = self.window.start.duration_since(first_point).as_millis() / i128::from(self.step_ms());
        steps_before < FEWEST_EARLIER_POINTS as i128
    }

    /// The longest window up to the same end that leaves a quarter of the history to compare with.
    pub(super) fn fitted_to(self, first_sample: Timestamp) -> Option<Self> {
        let history = Window { start: first_sample, end: self.window.end }.length();
        let baseline = (history / 4).max(SHORTEST_STEP * SHORTEST_FITTED_STEPS);
        let length = Duration::from_mins(history.checked_sub(baseline)?.as_secs() / 60);
        let fitted = Self::around(Window::ending_at(self.window.end, length)).ok()?;
        (length < self.window.length()).then_some(fitted)
    }

    pub(super) fn step_ms(self) -> i64 {
        i64::try_from(self.step.as_millis()).unwrap_or(i64::MAX)
    }

    /// In whole steps, so that the last point falls on the window's end.
    fn span(self) -> Duration {
        Duration::from_secs((self.baseline + self.window.length()).as_secs().next_multiple_of(self.step.as_secs()))
    }

    fn every(self, step: Duration) -> Evaluation {
        let start = self.window.end.checked_sub(self.span()).unwrap_or(self.window.start);
        Evaluation::Over(Range { window: Window { start, ..self.window }, step })
    }

    pub(super) fn in_full(self) -> Evaluation {
        self.every(self.step)
    }

    /// A few moments at which to count the series.
    pub(super) fn in_outline(self) -> Evaluation {
        self.every(self.span() / 6)
    }
}

pub(super) enum Subject {
    Selector(Matchers),
    Expression(String),
}

/// The queries to run, and what they leave out.
pub(super) struct Plan {
    pub queries: Vec<String>,
    pub left_out: Option<LeftOut>,
}

pub(super) struct LeftOut {
    pub matching_series: usize,
    /// Read in part or not at all, largest first.
    pub metrics: Vec<String>,
}

impl Subject {
    pub(super) fn new(typed: Option<&str>) -> Self {
        let typed = typed.unwrap_or("{}").trim();
        Matchers::parse(typed).map_or_else(|| Self::Expression(typed.to_owned()), Self::Selector)
    }

    /// Counts the series of each metric.
    pub(super) fn series_counts(&self) -> String {
        format!("count by ({NAME_LABEL}) ({})", self.samples(None, COUNT_LOOKBACK))
    }

    /// Gives a value from the first sample on.
    pub(super) fn presence(&self) -> String {
        format!("count({})", self.samples(None, COUNT_LOOKBACK))
    }

    /// Without `last_over_time`, a series that stopped would repeat its last value for five minutes.
    fn samples(&self, names: Option<&[&str]>, step: Duration) -> String {
        match self {
            Self::Selector(matchers) => {
                let narrowed = names.map(|names| one_of(NAME_LABEL, names.iter().copied()));
                format!("last_over_time({}[{}s])", matchers.with(narrowed.as_deref()), step.as_secs())
            }
            // The line break ends a comment.
            Self::Expression(expression) => format!("({expression}\n)"),
        }
    }

    /// Over the cap, small metrics come first and histogram buckets last, so that the most metrics are seen.
    pub(super) fn plan(&self, series_counts: &[Series], periods: Periods) -> Plan {
        let mut metrics: Vec<_> = series_counts
            .iter()
            .map(|metric| (metric.labels.get(NAME_LABEL).unwrap_or_default(), peak(metric)))
            .collect();
        let matching_series = metrics.iter().map(|(_, count)| count).sum();
        if matching_series <= MOST_SERIES {
            return Plan { queries: vec![self.samples(None, periods.step)], left_out: None };
        }
        metrics.sort_by_key(|&(name, count)| (name.ends_with("_bucket"), count, name));
        let (mut room, mut whole) = (MOST_SERIES, Vec::new());
        let is_divisible = matches!(self, Self::Selector(_));
        for &(name, count) in metrics.iter().filter(|_| is_divisible) {
            let Some(left) = room.checked_sub(count) else { break };
            room = left;
            whole.push(name);
        }
        let rest = &metrics[whole.len()..];
        let mut queries = Vec::from_iter((!whole.is_empty()).then(|| self.samples(Some(&whole), periods.step)));
        if let Some(&(name, _)) = rest.first().filter(|_| room > 0) {
            let samples = self.samples(Some(&[name]), periods.step);
            let (span, step, end) = (periods.span().as_secs(), periods.step.as_secs(), periods.window.end.as_second());
            queries.push(format!("{samples} and topk({room}, last_over_time({samples}[{span}s:{step}s] @ {end}))"));
        }
        let names = rest.iter().rev().filter(|(name, _)| !name.is_empty());
        let metrics = names.map(|(name, _)| text::truncate(name, 80).into_owned()).collect();
        Plan { queries, left_out: Some(LeftOut { matching_series, metrics }) }
    }
}

#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "a count is a small whole number")]
fn peak(counts: &Series) -> usize {
    counts.points.iter().map(|point| point.value as usize).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_baseline_is_no_longer_than_the_history() {
        let at = |minute: i64| Timestamp::from_second(minute * 60).unwrap();
        let periods = Periods::around(Window { start: at(100), end: at(130) }).unwrap();
        let minutes = |first| periods.cut_to(at(first)).map(|cut| cut.baseline.as_secs() / 60);
        assert_eq!([82, 41, 40, 110].map(minutes), [Some(18), None, None, None]);
    }
}

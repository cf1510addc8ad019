//! Turns the points of a range query into unbroken periods.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use mcp_common::duration::{self, whole_second};

use super::evaluation::Range;
use super::series::{Labels, Point, Series};
use crate::model::time::Window;

const STEP_SECONDS: [u64; 9] = [5, 15, 30, 60, 120, 300, 600, 1800, 3600];
/// A step of a minute over a day.
const MOST_STEPS: u64 = 1440;
pub(crate) const FINEST_STEP: Duration = Duration::from_secs(STEP_SECONDS[0]);
/// Prometheus allows 11,000 in one query.
const MOST_STEPS_IN_QUERY: u32 = 10_800;
/// Four queries: a step of 15 s over a week.
const MOST_FINE_STEPS: u64 = 4 * MOST_STEPS_IN_QUERY as u64;

/// A time throughout which something held for one series.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Period {
    pub labels: Labels,
    pub start: Timestamp,
    /// It already held at `start`, and nothing earlier is known.
    pub began_earlier: bool,
    /// Unset if it still held at the end of the window.
    pub end: Option<Timestamp>,
    /// Its times are exact to within this.
    pub step: Duration,
}

impl Period {
    /// Whether the two overlap, or would if their times were exact.
    pub(crate) fn touches(&self, other: &Self) -> bool {
        let slack = self.step.max(other.step);
        let starts_by_end_of =
            |a: &Self, b: &Self| b.end.is_none_or(|end| Window::ending_at(a.start, slack).start <= end);
        starts_by_end_of(self, other) && starts_by_end_of(other, self)
    }

    pub(crate) fn length(&self, window_end: Timestamp) -> Duration {
        self.end.unwrap_or(window_end).duration_since(self.start).try_into().unwrap_or_default()
    }

    /// Follows a verb, when the start is only the first that is known.
    pub(crate) fn since_at_least(&self) -> String {
        if self.began_earlier {
            format!(", since at least {} (nothing earlier is known)", self.start)
        } else {
            String::new()
        }
    }

    /// "for 12m", "for over 15d", "briefly".
    pub(crate) fn how_long(&self, window_end: Timestamp) -> String {
        match self.length(window_end) {
            length if length.as_secs() == 0 => "briefly".to_owned(),
            length => format!("for {}{}", if self.began_earlier { "over " } else { "" }, duration::describe(length)),
        }
    }
}

pub(crate) fn from_unix_seconds(seconds: f64) -> Option<Timestamp> {
    Timestamp::from_duration(SignedDuration::try_from_secs_f64(seconds).ok()?).ok()
}

/// Steps that cover the window, the last of them on its end.
pub(crate) fn steps_over(window: Window) -> Range {
    let seconds = window.length().as_secs().max(1);
    let step = round_step(seconds.div_ceil(MOST_STEPS));
    let end = whole_second(window.end);
    let start = end.checked_sub(Duration::from_secs(seconds.next_multiple_of(step))).unwrap_or(window.start);
    Range { window: Window { start, end }, step: Duration::from_secs(step) }
}

/// Much finer steps over the window, in as many queries as they need. Oldest first.
pub(crate) fn fine_steps_over(window: Window) -> Vec<Range> {
    let step = Duration::from_secs(round_step(window.length().as_secs().div_ceil(MOST_FINE_STEPS)));
    let (mut ranges, mut end) = (Vec::new(), window.end);
    while end > window.start {
        let start = Window::ending_at(end, step * MOST_STEPS_IN_QUERY).start.max(window.start);
        ranges.insert(0, Range { window: Window { start, end }, step }.ending_on_a_step());
        end = Window::ending_at(start, step).start;
    }
    ranges
}

fn round_step(least_seconds: u64) -> u64 {
    STEP_SECONDS.into_iter().find(|step| *step >= least_seconds).unwrap_or(least_seconds.next_multiple_of(3600))
}

/// A point's value is the time of the sample in force at that step, or 0 or 1 if the condition only held between steps.
fn sample_time(point: Point) -> Option<Timestamp> {
    from_unix_seconds(point.value).filter(|_| point.value > 1.0)
}

pub(crate) fn split(series: &Series, range: Range) -> impl Iterator<Item = Period> {
    let step_ms = i64::try_from(range.step.as_millis()).unwrap_or(i64::MAX);
    let moment = |point: Point| whole_second(sample_time(point).unwrap_or(point.time()));
    series.points.chunk_by(move |before, after| after.unix_ms - before.unix_ms <= step_ms).filter_map(move |run| {
        let (first, last) = (*run.first()?, *run.last()?);
        // VictoriaMetrics moves the steps to round times, so the ends are matched to within a step.
        let reaches_end = range.window.end.as_millisecond() - last.unix_ms < step_ms;
        Some(Period {
            labels: series.labels.clone(),
            start: moment(first).min(moment(last)),
            began_earlier: first.unix_ms <= range.window.start.as_millisecond(),
            end: (!reaches_end || sample_time(last).is_none()).then(|| moment(last)),
            step: range.step,
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(second: i64) -> Timestamp {
        Timestamp::from_second(second).unwrap()
    }

    #[test]
    fn gaps_separate_periods_which_end_with_their_last_sample() {
        let range = Range { window: Window { start: at(600), end: at(1200) }, step: Duration::from_mins(1) };
        let points = [(600, 595.0), (660, 655.0), (720, 655.0), (900, 1.0), (1140, 1130.0), (1200, 1190.0)];
        let points = points.map(|(second, value)| Point { unix_ms: second * 1000, value }).to_vec();
        let series = Series { points, ..Series::default() };
        let periods: Vec<_> = split(&series, range).map(|p| (p.start, p.began_earlier, p.end)).collect();
        assert_eq!(periods, [(at(595), true, Some(at(655))), (at(900), false, Some(at(900))), (at(1130), false, None)]);
    }

    #[test]
    fn the_last_step_falls_on_the_end_of_the_window() {
        let range = steps_over(Window { start: at(100_007), end: at(186_400) });
        assert_eq!((range.window.start, range.window.end, range.step.as_secs()), (at(100_000), at(186_400), 60));
    }
}

//! When an alert fired or a target was down, from the series that Prometheus keeps of it.

mod runs;

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use jiff::Timestamp;
use mcp_common::Result;
pub(crate) use runs::{Period, from_unix_seconds, steps_over, whole_second};

use crate::prometheus::client::Prometheus;
use crate::prometheus::evaluation::{Evaluation, Range};
use crate::prometheus::series::{QueryResult, Series, quote};
use crate::time::Window;

/// A period that began before its window is followed back this far, then that much further, in ever coarser steps.
const LOOK_BACK: [Duration; 2] = [Duration::from_hours(24), Duration::from_hours(14 * 24)];
const MOST_FOLLOWED_BACK: usize = 50;

#[derive(Clone, Copy)]
pub(crate) enum Condition {
    AlertFiring,
    AlertPending,
    TargetDown,
}

impl Condition {
    /// The label by which a query is narrowed.
    fn key(self) -> &'static str {
        match self {
            Self::AlertFiring | Self::AlertPending => "alertname",
            Self::TargetDown => "instance",
        }
    }

    /// The second half of each catches what came and went between two steps.
    fn query(self, only: Option<&BTreeSet<&str>>, step: Duration) -> String {
        let only = only.map_or(String::new(), |values| {
            let pattern: Vec<_> = values.iter().map(|value| regex::escape(value)).collect();
            format!("{}=~{}", self.key(), quote(&pattern.join("|")))
        });
        let step = step.as_secs();
        let alerts = |state| {
            let series = format!("ALERTS{{alertstate='{state}'{}{only}}}", if only.is_empty() { "" } else { "," });
            format!("timestamp({series}) or max_over_time({series}[{step}s])")
        };
        let held = match self {
            Self::AlertFiring => alerts("firing"),
            Self::AlertPending => alerts("pending"),
            Self::TargetDown => {
                format!("(timestamp(up{{{only}}}) and up{{{only}}} == 0) or min_over_time(up{{{only}}}[{step}s]) == 0")
            }
        };
        // The aggregation drops the metric's name, which some stores keep on one half only.
        format!("max without (alertstate) ({held})")
    }
}

/// Every period that overlaps the window.
pub(crate) async fn find(prometheus: &Prometheus, condition: Condition, window: Window) -> Result<Vec<Period>> {
    let mut periods = within(prometheus, condition, None, window).await?;
    // The first step looks back past the start of the window.
    periods.retain(|period| period.end.is_none_or(|end| end >= window.start));
    let mut end = steps_over(window).window.start;
    for length in LOOK_BACK {
        let cut_off = periods.iter().filter(|period| period.began_earlier);
        let keys: BTreeSet<_> = cut_off.clone().filter_map(|period| period.labels.get(condition.key())).collect();
        if keys.is_empty() || cut_off.count() > MOST_FOLLOWED_BACK {
            break;
        }
        let before = ending_at(end, length);
        // Without it the periods still stand, marked as having begun earlier.
        let Ok(earlier) = within(prometheus, condition, Some(&keys), before).await else { break };
        let reaching: HashMap<_, _> = earlier.iter().filter(|p| p.end.is_none()).map(|p| (&p.labels, p)).collect();
        for period in periods.iter_mut().filter(|period| period.began_earlier) {
            let beginning = reaching.get(&period.labels);
            period.began_earlier = beginning.is_some_and(|beginning| beginning.began_earlier);
            period.start = beginning.map_or(period.start, |beginning| beginning.start.min(period.start));
        }
        end = before.start;
    }
    Ok(periods)
}

pub(crate) fn ending_at(end: Timestamp, length: Duration) -> Window {
    Window { start: end.checked_sub(length).unwrap_or(end), end }
}

async fn within(
    prometheus: &Prometheus,
    condition: Condition,
    only: Option<&BTreeSet<&str>>,
    window: Window,
) -> Result<Vec<Period>> {
    let range = steps_over(window);
    let fetched = prometheus.query(&condition.query(only, range.step), Evaluation::Over(range)).await?;
    Ok(series_of(&fetched.data).iter().flat_map(|series| runs::split(series, range)).collect())
}

/// Whether the store was scraping in the window. If not, finding no period there means nothing.
pub(crate) async fn has_samples(prometheus: &Prometheus, window: Window) -> Result<bool> {
    let range = Range { window, step: Duration::from_secs((window.length().as_secs() / 20).max(1)) };
    Ok(!series_of(&prometheus.query("count(up)", Evaluation::Over(range)).await?.data).is_empty())
}

pub(crate) fn series_of(result: &QueryResult) -> &[Series] {
    match result {
        QueryResult::Vector(series) | QueryResult::Matrix(series) => series,
        QueryResult::Scalar(_) | QueryResult::String(_) => &[],
    }
}

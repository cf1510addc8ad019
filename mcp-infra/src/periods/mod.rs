//! When an alert fired or a target was down, from the series that Prometheus keeps of it.

mod runs;

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use futures_util::future::join_all;
use jiff::Timestamp;
use mcp_common::{Result, duration};
pub(crate) use runs::{Period, from_unix_seconds, steps_over};

use crate::prometheus::client::Prometheus;
use crate::prometheus::evaluation::{Evaluation, Range};
use crate::prometheus::series::quote;

use crate::time::Window;

/// A period that began before its window is followed back this far, then that much further, in ever coarser steps.
const LOOK_BACK: [Duration; 2] = [Duration::from_hours(24), Duration::from_hours(14 * 24)];
const MOST_FOLLOWED_BACK: usize = 50;
/// Each start that is looked at closely costs two queries.
const MOST_SHARPENED: usize = 10;
const OUTLINE_STEPS: u64 = 20;
const FINEST_STEP: Duration = Duration::from_secs(5);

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
    let (mut end, mut coarsest) = (steps_over(window).window.start, steps_over(window).step);
    for length in LOOK_BACK {
        let cut_off = periods.iter().filter(|period| period.began_earlier);
        let keys: BTreeSet<_> = cut_off.clone().filter_map(|period| period.labels.get(condition.key())).collect();
        if keys.is_empty() || cut_off.count() > MOST_FOLLOWED_BACK {
            break;
        }
        let before = Window::ending_at(end, length);
        // Without it the periods still stand, marked as having begun earlier.
        let Ok(earlier) = within(prometheus, condition, Some(&keys), before).await else { break };
        let reaching: HashMap<_, _> = earlier.iter().filter(|p| p.end.is_none()).map(|p| (&p.labels, p)).collect();
        for period in periods.iter_mut().filter(|period| period.began_earlier) {
            let beginning = reaching.get(&period.labels);
            period.began_earlier = beginning.is_some_and(|beginning| beginning.began_earlier);
            period.start = beginning.map_or(period.start, |beginning| beginning.start.min(period.start));
        }
        (end, coarsest) = (before.start, coarsest.max(steps_over(before).step));
    }
    let mut dated: Vec<_> = periods.iter_mut().filter(|period| !period.began_earlier).collect();
    dated.sort_by_key(|period| period.end.is_some());
    dated.truncate(MOST_SHARPENED);
    let mut looks = Vec::new();
    for period in dated {
        looks.push(sharpen(prometheus, condition, period, coarsest));
    }
    join_all(looks).await;
    Ok(periods)
}

/// Finds a start to the sample, so that it does not depend on the steps of the question. If that fails, it stands.
async fn sharpen(prometheus: &Prometheus, condition: Condition, period: &mut Period, step: Duration) {
    let Some(key) = period.labels.get(condition.key()).map(str::to_owned) else { return };
    if step > FINEST_STEP {
        let around = Window::ending_at(
            period.start.checked_add(Duration::from_secs(1)).unwrap_or(period.start),
            step + FINEST_STEP,
        );
        let found = within(prometheus, condition, Some(&BTreeSet::from([key.as_str()])), around).await;
        let starts = found.iter().flatten().filter(|close| close.labels == period.labels).map(|close| close.start);
        period.start = starts.max().map_or(period.start, |start| start.min(period.start));
    }
    if matches!(condition, Condition::TargetDown) {
        // A target that was down at its first scrape may have been down for long.
        let job = quote(period.labels.get("job").unwrap_or_default());
        let query = format!("last_over_time(up{{job={job},instance={}}}[10m])", quote(&key));
        let before = prometheus.query(&query, Evaluation::At(Window::ending_at(period.start, FINEST_STEP).start)).await;
        period.began_earlier = before.is_ok_and(|before| before.data.series().is_empty());
    }
}

/// How exact the times of periods are, if the window's steps are coarse.
pub(crate) fn precision_note(window: Window) -> Option<String> {
    let step = steps_over(window).step;
    (step > FINEST_STEP)
        .then(|| format!("The times of outages are approximate, to within {}.", duration::describe(step)))
}

async fn within(
    prometheus: &Prometheus,
    condition: Condition,
    only: Option<&BTreeSet<&str>>,
    window: Window,
) -> Result<Vec<Period>> {
    let range = steps_over(window);
    let fetched = prometheus.query(&condition.query(only, range.step), Evaluation::Over(range)).await?;
    Ok(fetched.data.series().iter().flat_map(|series| runs::split(series, range)).collect())
}

/// Whether the store was scraping in the window. If not, finding no period there means nothing.
pub(crate) async fn has_samples(prometheus: &Prometheus, window: Window) -> Result<bool> {
    Ok(first_scrape(prometheus, window).await?.is_some())
}

/// Says so if the store's history begins within the window.
pub(crate) async fn late_start_note(prometheus: &Prometheus, window: Window) -> Option<String> {
    let rough = first_scrape(prometheus, window).await.ok()?.filter(|first| *first > window.start)?;
    let step = Duration::from_secs(window.length().as_secs() / OUTLINE_STEPS + 1);
    let first = first_scrape(prometheus, Window::ending_at(rough, step)).await.ok().flatten().unwrap_or(rough);
    Some(format!(
        "Prometheus has no samples from the start of the period until about {first:.0}, so it says nothing of that time."
    ))
}

/// The time of the oldest sample in force at the first step that has any.
async fn first_scrape(prometheus: &Prometheus, window: Window) -> Result<Option<Timestamp>> {
    let range = Range { window, step: Duration::from_secs((window.length().as_secs() / OUTLINE_STEPS).max(1)) };
    let found = prometheus.query("min(timestamp(up))", Evaluation::Over(range)).await?;
    let first = found.data.series().first().and_then(|series| series.points.first());
    Ok(first.and_then(|point| from_unix_seconds(point.value.ceil())))
}

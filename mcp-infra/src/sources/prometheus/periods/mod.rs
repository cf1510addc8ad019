//! When an alert fired or a target was down, from the series that Prometheus keeps of it.

mod condition;
mod edges;
mod recorded;

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

pub(crate) use condition::Condition;
use condition::Only;
use futures_util::future::join_all;
use mcp_common::{Error, Result, duration};
pub(crate) use recorded::{Recorded, first_sample};

use super::client::Prometheus;
use crate::model::metrics::evaluation::Evaluation;
use crate::model::metrics::period::{FINEST_STEP, Period, split, steps_over};
use crate::model::metrics::series::quote;
use crate::model::time::Window;

/// A period that began before its window is followed back this far, then that much further, in ever coarser steps.
const LOOK_BACK: [Duration; 2] = [Duration::from_hours(24), Duration::from_hours(14 * 24)];
const MOST_FOLLOWED_BACK: usize = 50;
/// Each start that is looked at closely costs two queries.
const MOST_SHARPENED: usize = 10;

pub(crate) struct Found {
    pub periods: Vec<Period>,
    /// Why some may be missing.
    pub gap: Option<Error>,
}

/// Every period that overlaps the window.
pub(crate) async fn find(prometheus: &Prometheus, condition: Condition, window: Window) -> Result<Found> {
    let Found { mut periods, gap } = within(prometheus, condition, None, window).await?;
    // Without it the periods still stand, and each has the step that it was found with.
    edges::refine(prometheus, condition, &mut periods, steps_over(window).window).await.ok();
    // The first step looks back past the start of the window.
    periods.retain(|period| period.end.is_none_or(|end| end >= window.start));
    let mut end = steps_over(window).window.start;
    for length in LOOK_BACK {
        let cut_off = periods.iter().filter(|period| period.began_earlier);
        let keys: BTreeSet<_> = cut_off.clone().filter_map(|period| period.labels.get(condition.key())).collect();
        if keys.is_empty() || cut_off.count() > MOST_FOLLOWED_BACK {
            break;
        }
        let before = Window::ending_at(end, length);
        // Without it the periods still stand, marked as having begun earlier.
        let Ok(earlier) = within(prometheus, condition, Some(&keys), before).await else { break };
        let reaching: HashMap<_, _> =
            earlier.periods.iter().filter(|p| p.end.is_none()).map(|p| (&p.labels, p)).collect();
        for period in periods.iter_mut().filter(|period| period.began_earlier) {
            let beginning = reaching.get(&period.labels);
            period.began_earlier = beginning.is_some_and(|beginning| beginning.began_earlier);
            period.start = beginning.map_or(period.start, |beginning| beginning.start.min(period.start));
            period.step = beginning.map_or(period.step, |beginning| beginning.step.max(period.step));
        }
        end = before.start;
    }
    let mut dated: Vec<_> = periods.iter_mut().filter(|period| !period.began_earlier).collect();
    dated.sort_by_key(|period| period.end.is_some());
    dated.truncate(MOST_SHARPENED);
    let mut looks = Vec::new();
    for period in dated {
        looks.push(sharpen(prometheus, condition, period));
    }
    join_all(looks).await;
    Ok(Found { periods, gap })
}

/// Finds a start to the sample, so that it does not depend on the steps of the question. If that fails, it stands.
async fn sharpen(prometheus: &Prometheus, condition: Condition, period: &mut Period) {
    let Some(key) = period.labels.get(condition.key()).map(str::to_owned) else { return };
    if period.step > FINEST_STEP {
        let around = Window::ending_at(
            period.start.checked_add(Duration::from_secs(1)).unwrap_or(period.start),
            period.step + FINEST_STEP,
        );
        let found = within(prometheus, condition, Some(&BTreeSet::from([key.as_str()])), around).await;
        let close = found.iter().flat_map(|found| &found.periods).filter(|close| close.labels == period.labels);
        if let Some(start) = close.map(|close| close.start).max() {
            period.start = start.min(period.start);
            period.step = if period.end.is_none() { FINEST_STEP } else { period.step };
        }
    }
    if matches!(condition, Condition::TargetDown) {
        // A target that was down at its first scrape may have been down for long.
        let job = quote(period.labels.get("job").unwrap_or_default());
        let query = format!("last_over_time(up{{job={job},instance={}}}[10m])", quote(&key));
        let before = prometheus.query(&query, Evaluation::At(Window::ending_at(period.start, FINEST_STEP).start)).await;
        period.began_earlier = before.is_ok_and(|before| before.data.series().is_empty());
    }
}

/// How exact the times of periods are, if any was found with coarse steps.
pub(crate) fn precision_note<'a>(noun: &str, periods: impl Iterator<Item = &'a Period>) -> Option<String> {
    let step = periods.map(|period| period.step).max().filter(|step| *step > FINEST_STEP)?;
    Some(format!("The times of {noun} are exact to within {}.", duration::describe(step)))
}

async fn within(prometheus: &Prometheus, condition: Condition, only: Only<'_>, window: Window) -> Result<Found> {
    let range = steps_over(window);
    let fetched = prometheus.query(&condition.held(only, range.step), Evaluation::Over(range)).await?;
    let periods = fetched.data.series().iter().flat_map(|series| split(series, range)).collect();
    Ok(Found { periods, gap: fetched.require_complete().err() })
}

//! Which part of a period a store has samples for. Finding nothing in the rest means nothing.

use std::time::Duration;

use jiff::Timestamp;
use mcp_common::Result;
use mcp_common::duration::{self, whole_second};

use crate::model::metrics::evaluation::{Evaluation, Range};
use crate::model::metrics::period::Period;
use crate::model::metrics::series::Point;
use crate::model::time::Window;
use crate::sources::prometheus::client::Prometheus;

const OUTLINE_STEPS: u64 = 60;
/// Rules are evaluated from the start, and a target may be scraped up to a minute later.
const SIGNS_OF_RUNNING: &str = "count(up) or count(ALERTS)";

/// What a store that ran within a period missed of it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Recorded {
    /// Set if its history begins within the period.
    late_start: Option<Timestamp>,
    /// The longest later stretch without samples.
    pause: Option<Window>,
}

impl Recorded {
    /// `None` if the store was not running at any time in the window.
    pub(crate) async fn read(prometheus: &Prometheus, window: Window) -> Result<Option<Self>> {
        let (points, step) = outline(prometheus, SIGNS_OF_RUNNING, window).await?;
        let Some(first) = points.first().map(|point| point.time()) else { return Ok(None) };
        let late_start = if first > window.start {
            first_sample(prometheus, SIGNS_OF_RUNNING, Window::ending_at(first, step)).await?.or(Some(first))
        } else {
            None
        };
        let times: Vec<_> = points.iter().map(|point| point.time()).chain([window.end]).collect();
        let pauses = times.windows(2).map(|pair| Window { start: pair[0], end: pair[1] });
        let pause = pauses.filter(|pause| pause.length() >= step * 2).max_by_key(|pause| pause.length());
        Ok(Some(Self { late_start, pause }))
    }

    /// Completes "Prometheus has no samples". `periods` were found in the window, so there were samples at their starts.
    pub(crate) fn missing<'a>(self, periods: impl Iterator<Item = &'a Period>) -> Option<String> {
        let start = self.late_start.map(|start| periods.map(|period| period.start).fold(start, Timestamp::min));
        let start = start.map(|start| format!("from the start of the period until {start:.0}"));
        let pause = self
            .pause
            .map(|pause| format!("for about {} after {:.0}", duration::describe(pause.length()), pause.start));
        [start, pause].into_iter().flatten().reduce(|start, pause| format!("{start}, or {pause}"))
    }
}

/// The first second within `window` at which `query` gives anything.
pub(crate) async fn first_sample(
    prometheus: &Prometheus,
    query: &str,
    mut window: Window,
) -> Result<Option<Timestamp>> {
    let mut found = None;
    loop {
        let (points, step) = outline(prometheus, query, window).await?;
        let Some(first) = points.first().map(|point| point.time()) else { return Ok(found) };
        found = Some(first);
        if first <= window.start || step.as_secs() == 1 {
            return Ok(found);
        }
        window = Window::ending_at(first, step);
    }
}

/// The steps at which `query` gives anything. The last step is on the window's end.
async fn outline(prometheus: &Prometheus, query: &str, window: Window) -> Result<(Vec<Point>, Duration)> {
    let seconds = window.length().as_secs().max(1);
    let step = seconds.div_ceil(OUTLINE_STEPS);
    let window = Window::ending_at(whole_second(window.end), Duration::from_secs(seconds.next_multiple_of(step)));
    let step = Duration::from_secs(step);
    let found = prometheus.query(query, Evaluation::Over(Range { window, step })).await?;
    Ok((found.data.series().first().map(|series| series.points.clone()).unwrap_or_default(), step))
}

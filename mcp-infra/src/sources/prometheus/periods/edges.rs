//! Finds the starts and ends of periods more exactly than the steps of a long window allow.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use futures_util::future::try_join_all;
use mcp_common::Result;
use mcp_common::duration::whole_second;

use super::condition::Condition;
use crate::model::metrics::evaluation::Evaluation;
use crate::model::metrics::period::{Period, fine_steps_over, from_unix_seconds};
use crate::model::metrics::series::{Labels, Point};
use crate::model::time::Window;
use crate::sources::prometheus::client::Prometheus;

/// More would not fit a query.
const MOST_KEYS: usize = 60;

/// Replaces the rough periods of each series that started or stopped within `window`.
pub(super) async fn refine(
    prometheus: &Prometheus,
    condition: Condition,
    periods: &mut Vec<Period>,
    window: Window,
) -> Result<()> {
    let ranges = fine_steps_over(window);
    let Some(step) = ranges.first().map(|range| range.step) else { return Ok(()) };
    let rough = periods.iter().filter(|period| period.step > step && (period.end.is_some() || !period.began_earlier));
    let keys: BTreeSet<_> = rough.filter_map(|period| period.labels.get(condition.key())).collect();
    if keys.is_empty() || keys.len() > MOST_KEYS {
        return Ok(());
    }
    let query = condition.edges(Some(&keys), step);
    let replies = try_join_all(ranges.iter().map(|range| prometheus.query(&query, Evaluation::Over(*range)))).await?;
    let mut edges: BTreeMap<&Labels, Vec<Point>> = BTreeMap::new();
    for reply in &replies {
        reply.require_complete()?;
        for series in reply.data.series() {
            edges.entry(&series.labels).or_default().extend(&series.points);
        }
    }
    let mut by_series: BTreeMap<Labels, Vec<Period>> = BTreeMap::new();
    for period in periods.drain(..) {
        by_series.entry(period.labels.clone()).or_default().push(period);
    }
    for (labels, rough) in by_series {
        periods.extend(between_edges(edges.get(&labels).map_or(&[], Vec::as_slice), rough, step));
    }
    Ok(())
}

/// `edges` and `rough` are of one series, oldest first.
fn between_edges(edges: &[Point], mut rough: Vec<Period>, step: Duration) -> Vec<Period> {
    let Some(first) = rough.first().cloned() else { return rough };
    let mut exact: Vec<Period> = Vec::new();
    for edge in edges {
        let Some(time) = from_unix_seconds(edge.value.abs()).map(whole_second) else { continue };
        match (edge.value > 0.0, exact.last_mut()) {
            (true, Some(open)) if open.end.is_none() => {}
            (true, _) => exact.push(Period { start: time, began_earlier: false, end: None, step, ..first.clone() }),
            (false, Some(last)) => last.end = Some(time),
            (false, None) => {
                exact.push(Period { start: first.start.min(time), end: Some(time), step, ..first.clone() });
            }
        }
    }
    // What is shorter than even the fine step has no edges.
    rough.retain(|period| !exact.iter().any(|found| found.touches(period)));
    exact.extend(rough);
    exact.sort_by_key(|period| period.start);
    exact
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;

    #[test]
    fn edges_split_and_lengthen_rough_periods_and_keep_a_blip() {
        let at = |second| Timestamp::from_second(second).unwrap();
        let rough = |start, end| Period {
            labels: Labels::default(),
            start: at(start),
            began_earlier: false,
            end: Some(at(end)),
            step: Duration::from_mins(10),
        };
        let edges = [1000.0, -1300.0, 1500.0, -2100.0].map(|value| Point { unix_ms: 0, value });
        let exact = between_edges(&edges, vec![rough(1195, 1795), rough(6000, 6000)], Duration::from_secs(15));
        let spans: Vec<_> = exact.iter().map(|period| (period.start, period.end.unwrap())).collect();
        assert_eq!(spans, [(at(1000), at(1300)), (at(1500), at(2100)), (at(6000), at(6000))]);
    }
}

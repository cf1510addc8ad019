//! Series that rise or fall steadily, as memory does when it leaks.

use mcp_common::number::significant;

use super::Group;
use crate::model::metrics::cell::Number;
use crate::model::metrics::series::{NAME_LABEL, Point, Series};

const FEWEST_POINTS: usize = 20;
/// The share of the variance that a straight line must explain. For a single step it is at most 0.75.
const LEAST_FIT: f64 = 0.9;
/// Of the series' mean. A smaller move is drift.
const LEAST_MOVE: f64 = 0.05;

struct Trend {
    per_hour: f64,
    /// Over all of its points.
    distance: f64,
}

/// By least squares.
fn trend(points: &[Point]) -> Option<Trend> {
    let start = points.first()?.unix_ms;
    let hours_and_values = || {
        points
            .iter()
            .filter(|point| point.value.is_finite())
            .map(|point| ((point.unix_ms - start) as f64 / 3.6e6, point.value))
    };
    let count = Some(hours_and_values().count()).filter(|count| *count >= FEWEST_POINTS)? as f64;
    let (hour, mean) = hours_and_values().fold((0.0, 0.0), |sum, (x, y)| (sum.0 + x / count, sum.1 + y / count));
    let (xx, xy, yy) = hours_and_values()
        .map(|(x, y)| (x - hour, y - mean))
        .fold((0.0, 0.0, 0.0), |sum, (x, y)| (sum.0 + x * x, sum.1 + x * y, sum.2 + y * y));
    let per_hour = xy / xx;
    let distance = per_hour.abs() * hours_and_values().next_back()?.0;
    (xy * xy / (xx * yy) >= LEAST_FIT && distance >= LEAST_MOVE * mean.abs()).then_some(Trend { per_hour, distance })
}

/// Names the one that moved furthest. That a counter rises is no news.
pub(super) fn sentence(group: &Group) -> Option<String> {
    let is_counter = |series: &Series| {
        series
            .labels
            .get(NAME_LABEL)
            .is_some_and(|name| ["_total", "_count", "_sum", "_bucket"].iter().any(|end| name.ends_with(end)))
    };
    let gauges = group.series.iter().filter(|series| !is_counter(series) && series.histogram.is_none());
    let trends: Vec<_> = gauges.filter_map(|series| Some((series, trend(&series.points)?))).collect();
    let (series, trend) = trends.iter().max_by(|a, b| a.1.distance.total_cmp(&b.1.distance))?;
    let (name, others) = match (group.series.len(), trends.len() - 1) {
        (1, _) => ("It".to_owned(), String::new()),
        (_, 0) => (group.name_in_sentence(series), "; no other has a steady trend".to_owned()),
        (_, more) => (group.name_in_sentence(series), format!(", the most of {} with a steady trend", more + 1)),
    };
    let verb = if trend.per_hour > 0.0 { "rose" } else { "fell" };
    Some(format!(
        " {name} {verb} steadily, by {} an hour{others}.",
        group.measure.say(Number(significant(trend.per_hour.abs())))
    ))
}

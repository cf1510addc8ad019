//! The first changes, each on a scale of its own, with the period marked against the time before.

use std::collections::BTreeMap;

use jiff::Timestamp;
use mcp_common::chart::{Across, Chart, Line, Panel, Stroke};
use mcp_common::{duration, text};

use super::answer::verb;
use super::change::{Change, Kind, judged_points};
use super::plan::Periods;
use crate::model::metrics::chart::with_gaps;
use crate::model::metrics::series::{Labels, NAME_LABEL, Point, Series};
use crate::model::metrics::unit::Unit;

const MOST_PANELS: usize = 4;

/// The chart, if anything changed, and a note on what it leaves out.
pub(super) fn of_changes(changes: &[Change], all: &[&Series], periods: Periods) -> (Option<Chart>, Option<String>) {
    if changes.is_empty() {
        return (None, Some("No chart: there is no change to draw.".to_owned()));
    }
    let drawn = &changes[..changes.len().min(MOST_PANELS)];
    let share =
        (drawn.len() < changes.len()).then(|| format!("the first {} of {} changes", drawn.len(), changes.len()));
    let [length, baseline] = [periods.window.length(), periods.baseline].map(duration::describe);
    let title = format!("What changed in {length}, against the {baseline} before");
    let chart = Chart::lines(title, Across::Time, drawn.iter().map(|change| panel(change, all, periods)).collect())
        .subtitle(text::capitalised(share.as_deref().unwrap_or_default()))
        .mark(seconds(periods.window.start), seconds(periods.window.end), "Period examined");
    (Some(chart), share.map(|share| format!("The chart draws {share}.")))
}

fn panel(change: &Change, all: &[&Series], periods: Periods) -> Panel {
    let is_counted = change.series > 1 || change.kind == Kind::Vanished;
    let (points, unit) = if is_counted {
        (
            reporting(change, all, periods),
            Unit::named(if change.series > 1 { "Series reporting" } else { "1 while it reports" }),
        )
    } else {
        let series = all.iter().find(|series| series.labels == change.labels);
        let points = series.map(|series| judged_points(series, change.is_rate, periods)).unwrap_or_default();
        (points, Unit::of_metric(change.labels.get(NAME_LABEL).unwrap_or_default(), change.is_rate))
    };
    let mut lines = vec![Line::new("Measured", with_gaps(&points, Some(periods.step), 1.0))];
    if let (Some(first), Some(last), false) = (points.first(), points.last(), is_counted) {
        let level = |name, value: Option<f64>, from, to| {
            value.map(|value| Line::new(name, [(seconds(from), value), (seconds(to), value)]).stroke(Stroke::Dashed))
        };
        lines.extend(level("Mean before", change.before, first.time(), periods.window.start));
        lines.extend(level("Mean after", change.after, change.began, change.ended.unwrap_or(last.time())));
    }
    let measure = if unit.label.is_empty() { String::new() } else { format!(" ({})", unit.label.to_lowercase()) };
    let label = format!("{}{measure}: {}", text::capitalised(&verb(change)), change.labels);
    // From zero, so that a tenth more does not look like ten times as much.
    let values = || points.iter().map(|point| point.value);
    Panel::new(label, lines).format(unit.format).range(values().fold(0.0, f64::min), values().fold(0.0, f64::max))
}

/// How many series of the row have a sample at each step. A folded row has only the labels that its series share.
fn reporting(change: &Change, all: &[&Series], periods: Periods) -> Vec<Point> {
    let is_meant = |labels: &Labels| match change.series {
        1 => *labels == change.labels,
        _ => change.labels.iter().all(|(name, value)| labels.get(name) == Some(value)),
    };
    let (end, step) = (periods.window.end.as_millisecond(), periods.step_ms());
    let steps = i64::try_from((periods.baseline + periods.window.length()).as_millis()).unwrap_or_default() / step;
    // The steps are those of the samples, which VictoriaMetrics moves to round times.
    let sampled = all.iter().find_map(|series| series.points.first()).map_or(end, |point| point.unix_ms);
    let last = end - (end - sampled).rem_euclid(step);
    let mut counts: BTreeMap<_, _> = (0..=steps).map(|back| (last - back * step, 0.0)).collect();
    for point in all.iter().filter(|series| is_meant(&series.labels)).flat_map(|series| &series.points) {
        counts.entry(point.unix_ms).and_modify(|count| *count += 1.0);
    }
    counts.into_iter().map(|(unix_ms, value)| Point { unix_ms, value }).collect()
}

fn seconds(time: Timestamp) -> f64 {
    time.as_second() as f64
}

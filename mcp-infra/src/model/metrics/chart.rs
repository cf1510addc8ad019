//! The series that an answer ranks first, as lines over time.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use mcp_common::chart::{Across, Chart, Line, Panel};
use mcp_common::{duration, text};

use super::cell::Number;
use super::evaluation::{Evaluation, Range};
use super::series::{Labels, Point, QueryResult, Series};
use super::stats::Distribution;
use super::summary;
use super::unit::Unit;
use crate::model::time::Window;

/// As many as there are colours.
pub(crate) const MOST_LINES: usize = 10;
/// A longer name in a legend loses the labels that it can do without.
const LONGEST_WHOLE_NAME: usize = 60;
pub(crate) const NO_VALUES: &str = "No chart: there are no values to draw.";

/// What one query has to draw.
#[derive(Debug, Default)]
pub(crate) struct Plot {
    /// At most [`MOST_LINES`], in the answer's order.
    pub curves: Vec<Curve>,
    /// Drawn or not.
    pub series_count: usize,
    common: Labels,
    /// `None` for stored samples.
    range: Option<Range>,
}

#[derive(Debug)]
pub(crate) struct Curve {
    pub labels: Labels,
    pub name: String,
    points: Vec<Point>,
    is_histogram: bool,
}

impl Plot {
    /// Of a result that has its own history.
    pub(crate) fn of(result: &QueryResult, when: Evaluation) -> Self {
        let range = match when {
            Evaluation::Over(range) => Some(range),
            Evaluation::At(_) => None,
        };
        Self::new(summary::ranked(result, false), result.series(), range)
    }

    /// Of the series of an instant result, as they ran in `history`.
    pub(crate) fn leading_to(instant: &QueryResult, keep_order: bool, history: &QueryResult, range: Range) -> Self {
        if matches!(instant, QueryResult::Scalar(_)) {
            return Self::of(history, Evaluation::Over(range));
        }
        let by_labels: HashMap<_, _> = history.series().iter().map(|series| (&series.labels, series)).collect();
        let ranked = summary::ranked(instant, keep_order);
        let histories = ranked.iter().filter_map(|series| by_labels.get(&series.labels).copied());
        Self::new(histories.collect(), instant.series(), Some(range))
    }

    fn new(ranked: Vec<&Series>, all: &[Series], range: Option<Range>) -> Self {
        let has_values = |series: &&Series| series.points.iter().any(|point| point.value.is_finite());
        let drawn: Vec<_> = ranked.into_iter().filter(has_values).take(MOST_LINES).collect();
        let common = Labels::common_to(all);
        let names = short_names(drawn.iter().map(|series| series.labels.without(&common)).collect());
        let curves = drawn.iter().zip(names).map(|(series, name)| Curve {
            labels: series.labels.clone(),
            name,
            points: series.points.clone(),
            is_histogram: series.histogram.is_some(),
        });
        Self { curves: curves.collect(), series_count: all.len(), common, range }
    }

    /// The labels that its series share.
    pub(crate) fn shared_name(&self) -> String {
        name_of(&self.common)
    }
}

/// The chart of `query_prometheus`, and its notes.
pub(crate) fn of_query(query: &str, mut plot: Plot) -> (Chart, Vec<String>) {
    if plot.series_count == 1 {
        let name = plot.shared_name();
        plot.curves.iter_mut().for_each(|only| only.name.clone_from(&name));
    }
    let title = text::one_line(query);
    draw(&title, None, &Unit::of_query(query), &[plot])
}

/// All the curves on one scale, and notes on what that leaves out.
pub(crate) fn draw(title: &str, context: Option<String>, unit: &Unit, plots: &[Plot]) -> (Chart, Vec<String>) {
    let curves = || plots.iter().flat_map(|plot| &plot.curves);
    let (drawn, all) = (curves().count(), plots.iter().map(|plot| plot.series_count).sum::<usize>());
    let range = plots.iter().find_map(|plot| plot.range);
    let unit = if curves().any(|curve| curve.is_histogram) { &Unit::named("Count of observations") } else { unit };

    let mut facts = vec![range.map_or("Stored samples".to_owned(), |range| duration::describe(range.window.length()))];
    facts.extend((drawn < all).then(|| format!("the first {drawn} of {all} series")));
    facts.extend(range.into_iter().flat_map(|range| empty_ends(plots, range.window)));
    facts.extend(context);
    let has_holes = curves().flat_map(|curve| &curve.points).any(|point| !point.value.is_finite());
    let notes = [
        (1..all).contains(&drawn).then(|| format!("The chart draws the first {drawn} of {all} series.")),
        has_holes.then(|| "NaN and infinite values are gaps in the chart.".to_owned()),
    ];

    let factor = unit.factor;
    let lines = plots.iter().flat_map(|plot| {
        let step = plot.range.map(|range| range.step);
        plot.curves.iter().map(move |curve| Line::new(&curve.name, with_gaps(&curve.points, step, factor)))
    });
    let panel = Panel::new(&unit.label, lines.collect()).format(unit.format);
    let chart = Chart::lines(title, Across::Time, vec![panel]).subtitle(facts.join(" · "));
    (chart, notes.into_iter().flatten().collect())
}

/// The axis covers only the data, so a period that is empty at either end must say so.
fn empty_ends(plots: &[Plot], window: Window) -> Vec<String> {
    let points = plots.iter().flat_map(|plot| &plot.curves).flat_map(|curve| &curve.points);
    let times = points.filter(|point| point.value.is_finite()).map(|point| point.time());
    let step = plots.iter().filter_map(|plot| Some(plot.range?.step)).max().unwrap_or_default();
    let ends = [("start", times.clone().min(), window.start), ("end", times.max(), window.end)];
    let words = ends.into_iter().filter_map(|(side, time, edge)| {
        let time = time.filter(|time| time.duration_since(edge).unsigned_abs() > step)?;
        Some(format!("the lines {side} at {}", time.strftime("%-d %b %H:%M")))
    });
    words.collect()
}

/// Seconds and values times `factor`, broken wherever a step is missing. Without a `step`, the usual one is taken.
pub(crate) fn with_gaps(points: &[Point], step: Option<Duration>, factor: f64) -> Vec<(f64, f64)> {
    let usual = || Distribution::of(points.windows(2).map(|pair| seconds(pair[1]) - seconds(pair[0])));
    let step = step.map(|step| step.as_secs_f64()).or_else(|| usual().map(|steps| steps.median()));
    let longest = step.unwrap_or_default() * 1.5;
    let runs = points.chunk_by(|a, b| seconds(*b) - seconds(*a) <= longest);
    // Rounded as in the answer, or the last digits of a steady rate would fill the scale.
    let placed = |point: &Point| (seconds(*point), Number::tidy(point.value).0 * factor);
    runs.flat_map(|run| run.iter().map(placed).chain([(f64::NAN, f64::NAN)])).collect()
}

fn seconds(point: Point) -> f64 {
    point.unix_ms as f64 / 1000.0
}

/// Drops labels, longest first, while the names are long and still differ without them.
fn short_names(mut all: Vec<Labels>) -> Vec<String> {
    let mut longest_first: Vec<_> =
        all.iter().flat_map(Labels::iter).map(|(name, value)| (name.len() + value.len(), name.to_owned())).collect();
    longest_first.sort_by(|a, b| b.cmp(a));
    for (_, dropped) in longest_first {
        if all.iter().all(|labels| name_of(labels).len() <= LONGEST_WHOLE_NAME) {
            break;
        }
        let without = |labels: &Labels| labels.iter().filter(|(name, _)| *name != dropped).collect();
        let shorter: Vec<Labels> = all.iter().map(without).collect();
        if shorter.iter().filter(|labels| !labels.is_empty()).collect::<HashSet<_>>().len() == all.len() {
            all = shorter;
        }
    }
    all.iter()
        .map(|labels| if labels.is_empty() && all.len() > 1 { "{}".to_owned() } else { name_of(labels) })
        .collect()
}

/// Label names stay, since secrets are masked by them.
fn name_of(labels: &Labels) -> String {
    let selector = labels.to_string();
    selector.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(&selector).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(plot: &Plot) -> Vec<&str> {
        plot.curves.iter().map(|curve| curve.name.as_str()).collect()
    }

    fn range() -> Range {
        let start = jiff::Timestamp::UNIX_EPOCH;
        Range { window: Window { start, end: start + Duration::from_mins(5) }, step: Duration::from_mins(1) }
    }

    #[test]
    fn a_range_is_ranked_by_peak_and_an_instant_by_its_value() {
        let series = |pod, values: &[f64]| Series::made_up(&[("job", "api"), ("pod", pod)], values);
        let history = QueryResult::Matrix(vec![
            series("a", &[2.0, 2.0]),
            series("b", &[9.0, 1.0]),
            series("c", &[f64::INFINITY]),
        ]);
        assert_eq!(names(&Plot::of(&history, Evaluation::Over(range()))), ["pod='b'", "pod='a'"]);
        let instant = QueryResult::Vector(vec![series("b", &[1.0]), series("a", &[2.0])]);
        assert_eq!(names(&Plot::leading_to(&instant, false, &history, range())), ["pod='a'", "pod='b'"]);
        assert_eq!(names(&Plot::leading_to(&instant, true, &history, range())), ["pod='b'", "pod='a'"]);
    }

    #[test]
    fn a_missing_step_breaks_the_line() {
        let mut points = Series::made_up(&[], &[1.0, 2.0, 3.0, 4.0, 5.000_000_001]).points;
        points.remove(2);
        for step in [None, Some(Duration::from_mins(1))] {
            let values: Vec<_> = with_gaps(&points, step, 10.0).iter().map(|(_, value)| value.to_string()).collect();
            assert_eq!(values, ["10", "20", "NaN", "40", "50", "NaN"]);
        }
    }

    #[test]
    fn long_names_keep_what_tells_them_apart() {
        let labels = |pod: &str| [("id", pod.repeat(70)), ("pod", pod.to_owned())].map(|(a, b)| (a.to_owned(), b));
        assert_eq!(short_names(["a", "b"].map(|pod| labels(pod).into_iter().collect()).into()), ["pod='a'", "pod='b'"]);
    }

    #[test]
    fn a_period_says_where_its_data_stops() {
        let result = QueryResult::Matrix(vec![Series::made_up(&[], &[1.0, 1.0])]);
        let plot = Plot::of(&result, Evaluation::Over(range()));
        assert_eq!(empty_ends(&[plot], range().window), ["the lines end at 1 Jan 00:01"]);
    }
}

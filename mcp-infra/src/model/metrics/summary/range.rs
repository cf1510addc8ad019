//! Series with many samples each.

use std::fmt::Write;
use std::ops::RangeInclusive;
use std::time::Duration;

use mcp_common::duration;
use mcp_common::number::significant;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Group, Style, Summary, largest_first, trend};
use crate::model::metrics::cell::{Cell, Number};
use crate::model::metrics::evaluation::{Evaluation, Range};
use crate::model::metrics::series::{NAME_LABEL, Series};
use crate::model::metrics::stats::{self, Stats};
use crate::model::time::Window;

/// A longer series goes on in further rows, so that it can be paged.
const POINTS_IN_A_ROW: usize = 100;
/// Beyond the longest usual scrape interval, a step skips samples.
const LONGEST_GAPLESS_STEP: Duration = Duration::from_mins(1);

#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct SeriesRow {
    labels: String,
    last: Cell,
    min: Option<Number>,
    mean: Option<Number>,
    max: Option<Number>,
    /// Null for a flat series.
    peak_at: Option<String>,
    trace: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct PointsRow {
    labels: String,
    unix_seconds_and_values: Vec<(f64, Number)>,
}

type Measured<'a> = (&'a Series, Option<Stats>);

pub(super) fn ranked(all: &[Series]) -> Vec<Measured<'_>> {
    let mut ranked: Vec<Measured> = all.iter().map(|series| (series, Stats::of(&series.points))).collect();
    largest_first(&mut ranked, |(series, stats)| (stats.map_or(f64::NAN, |stats| stats.peak.value), &series.labels));
    ranked
}

pub(super) fn summarise(group: &Group, when: Evaluation, style: Style) -> Option<Summary> {
    let ranked = ranked(group.series);
    let axis = Axis::of(group.series, when)?;

    let mut text = sentences(group, ranked.first()?, axis.window);
    text.extend(trend::sentence(group));
    let mut figures = group.figures();
    let mut notes = Vec::new();
    if style.raw {
        figures.points = ranked.iter().flat_map(|(series, _)| point_rows(group, series)).collect();
    } else {
        figures.series = ranked.iter().map(|measured| series_row(group, measured, &axis)).collect();
        let has_gaps = figures.series.iter().filter_map(|row| Some(row.trace.as_ref()?.contains('_'))).max();
        notes.extend(has_gaps.map(|has_gaps| axis.note(has_gaps)));
    }
    if let Evaluation::Over(range) = when {
        figures.step_seconds = Some(range.step.as_secs_f64());
        // A fiftieth may be missing without meaning anything, as when the last step has not been scraped yet.
        if let [only] = group.series
            && only.points.len() + range.points() / 50 < range.points()
        {
            let _ = write!(text, " It has data at only {} of {} steps.", only.points.len(), range.points());
        }
        notes.extend(ended_early_note(group, range));
        notes.extend(coarse_step_note(range));
    }
    notes.extend(counter_note(group));
    notes.extend(group.histogram_note());
    Some(Summary { text, figures, notes })
}

/// The period that all traces share, and the number of parts it is cut into.
struct Axis {
    window: Window,
    slices: usize,
}

impl Axis {
    fn of(series: &[Series], when: Evaluation) -> Option<Self> {
        let (window, points) = match when {
            Evaluation::Over(range) => (range.window, range.points()),
            // An instant query such as `up[5m]` returns the stored samples.
            Evaluation::At(_) => {
                let start = series.iter().filter_map(|series| series.points.first()).map(|point| point.time()).min()?;
                let end = series.iter().filter_map(|series| series.points.last()).map(|point| point.time()).max()?;
                (Window { start, end }, series.iter().map(|series| series.points.len()).max()?)
            }
        };
        let slices = match series.len() {
            0..=3 => 24,
            4..=8 => 12,
            _ => 6,
        };
        Some(Self { window, slices: points.min(slices) })
    }

    fn span_ms(&self) -> RangeInclusive<i64> {
        self.window.start.as_millisecond()..=self.window.end.as_millisecond()
    }

    fn note(&self, has_gaps: bool) -> String {
        let slice = duration::describe(self.window.length().div_f64(self.slices as f64));
        let gaps = if has_gaps { "; _ is no data" } else { "" };
        format!("A trace has one value for each {slice} of the period, oldest first, keeping spikes and dips{gaps}.")
    }
}

fn series_row(group: &Group, (series, stats): &Measured, axis: &Axis) -> SeriesRow {
    let trace = stats.and_then(|stats| {
        let values = stats::trace(&series.points, &axis.span_ms(), axis.slices);
        let shown = |value: &Option<f64>| {
            value.map_or("_".to_owned(), |value| Number::within(value, stats.peak.value - stats.min).to_string())
        };
        (!is_flat(stats) || values.contains(&None)).then(|| values.iter().map(shown).collect::<Vec<_>>().join(" "))
    });
    SeriesRow {
        labels: group.own_labels(series),
        last: Cell::last_of(series, false),
        min: stats.map(|stats| Number::tidy(stats.min)),
        mean: stats.map(mean),
        max: stats.map(|stats| Number::tidy(stats.peak.value)),
        peak_at: stats.filter(|stats| !is_flat(*stats)).map(|stats| stats.peak.time().to_string()),
        trace,
    }
}

/// As far as an answer shows: a steady `rate()` still varies in its last digits, which is no peak.
fn is_flat(stats: Stats) -> bool {
    Number::tidy(stats.min) == Number::tidy(stats.peak.value)
}

/// Four digits, or more if those would put it outside the series' own range.
fn mean(stats: Stats) -> Number {
    let rounded = significant(stats.mean);
    if stats.min < rounded && rounded < stats.peak.value { Number(rounded) } else { Number::tidy(stats.mean) }
}

fn point_rows(group: &Group, series: &Series) -> Vec<PointsRow> {
    let rows = series.points.chunks(POINTS_IN_A_ROW).map(|points| PointsRow {
        labels: group.own_labels(series),
        unix_seconds_and_values: points
            .iter()
            .map(|point| (point.unix_ms as f64 / 1000.0, Number(point.value)))
            .collect(),
    });
    rows.collect()
}

fn sentences(group: &Group, (highest, stats): &Measured, window: Window) -> String {
    let (name, count) = (group.name_in_sentence(highest), group.series.len());
    let Some(stats) = *stats else {
        return format!("{count} series over {window}, with no value but NaN.");
    };
    let (min, max, peak_at) = (group.say(stats.min), group.say(stats.peak.value), stats.peak.time());
    let when = if is_flat(stats) { "in every sample".to_owned() } else { format!("at {peak_at}") };
    if count > 1 {
        let last_values = group.last_values.as_ref().map(|values| {
            let [low, median, high] = [values.min(), values.median(), values.max()].map(|value| group.say(value));
            if low == high {
                format!(" Last values are all {low}.")
            } else {
                format!(" Last values run from {low} to {high}, median {median}.")
            }
        });
        return format!(
            "{count} series over {window}; the highest is {max} {when}, for {name}.{}",
            last_values.unwrap_or_default()
        );
    }
    if is_flat(stats) && highest.histogram.is_none() && !highest.points.iter().any(|point| point.value.is_nan()) {
        // The series may cover little of the window, so the sentence gives the span that it does cover.
        return match highest.points.as_slice() {
            [first, .., last] => format!("{name} was {max} {when} from {} to {}.", first.time(), last.time()),
            _ => format!("{name} has one sample in {window}: {max} at {peak_at}."),
        };
    }
    let (mean, last) = (group.measure.say(mean(stats)), group.say_last(highest, false));
    format!("{name} over {window}: min {min}, mean {mean}, max {max} {when}, last {last}.")
}

/// Without this, `last` would pass for the current value.
fn ended_early_note(group: &Group, range: Range) -> Option<String> {
    let last_times = group.series.iter().filter_map(|series| Some(series.points.last()?.time()));
    let early: Vec<_> =
        last_times.filter(|time| range.window.end.duration_since(*time).unsigned_abs() >= range.step).collect();
    Some(format!(
        "{} series stopped before the end, with no data after {}; `last` is from before then.",
        early.len(),
        early.iter().max()?
    ))
}

fn coarse_step_note(range: Range) -> Option<String> {
    (range.step > LONGEST_GAPLESS_STEP).then(|| {
        format!(
            "Values are {} apart, so a briefer spike can be missed; max_over_time() would catch it.",
            duration::describe(range.step)
        )
    })
}

fn counter_note(group: &Group) -> Option<String> {
    let metric = group.common.get(NAME_LABEL).filter(|metric| metric.ends_with("_total"))?;
    let counts_up = |series: &Series| {
        stats::never_falls(&series.points) && series.points.first().is_some_and(|first| first.value < series.last())
    };
    group
        .series
        .iter()
        .any(counts_up)
        .then(|| format!("{metric} looks like a counter: rate() or increase() shows its activity."))
}

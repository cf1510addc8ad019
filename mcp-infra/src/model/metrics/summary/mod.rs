//! Turns a query's result, however large, into a few sentences and rows with the largest first.

mod instant;
mod range;
#[cfg(test)]
mod tests;
mod trend;

use jiff::Timestamp;
use mcp_common::Table;
use schemars::JsonSchema;
use serde::Serialize;

use super::cell::{Cell, Number};
use super::evaluation::Evaluation;
use super::measure::Measure;
use super::promql;
use super::series::{Labels, QueryResult, Series};
use super::stats::Distribution;
use crate::model::wording::shortened;

/// Fewer series than this are read more easily than their spread.
const SPREAD_FROM_SERIES: usize = 10;
const LONGEST_NAME_IN_SENTENCE: usize = 200;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Style {
    /// Exact values and every point, in place of statistics.
    pub raw: bool,
    /// Leave the series in the server's order.
    pub keep_order: bool,
    pub measure: Measure,
}

impl Style {
    pub(crate) fn of_query(query: &str, raw: bool) -> Self {
        Self { raw, keep_order: promql::chooses_order(query), measure: Measure::of_query(query) }
    }
}

#[derive(Debug)]
pub(crate) struct Summary {
    pub text: String,
    pub figures: Figures,
    pub notes: Vec<String>,
}

/// At most one of the three tables has rows, and it has them all: page or shorten it.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Figures {
    series_count: Option<usize>,
    step_seconds: Option<f64>,
    /// Shared by every series, and left out of their `labels`.
    common_labels: Option<String>,
    /// Of each series' last value.
    spread: Option<Spread>,
    /// A scalar or string result.
    value: Option<Cell>,
    pub values: Table<instant::ValueRow>,
    pub series: Table<range::SeriesRow>,
    pub points: Table<range::PointsRow>,
}

impl Figures {
    pub(crate) fn empty() -> Self {
        Self { series_count: Some(0), ..Self::default() }
    }
}

#[derive(Debug, Serialize, JsonSchema)]
struct Spread {
    min: Number,
    median: Number,
    p90: Number,
    max: Number,
    sum: Number,
}

/// `None` if there is no series.
pub(crate) fn summarise(result: &QueryResult, when: Evaluation, style: Style) -> Option<Summary> {
    match result {
        QueryResult::Scalar(value) => {
            let number = if style.raw { Number(*value) } else { Number::tidy(*value) };
            Some(lone_value(&format!("The scalar {number}"), Cell::Number(number), when.end()))
        }
        QueryResult::String(text) => {
            Some(lone_value(&format!("The string \"{text}\""), Cell::Text(text.clone()), when.end()))
        }
        QueryResult::Vector(series) => instant::summarise(&Group::of(series, style.measure)?, when, style),
        QueryResult::Matrix(series) => range::summarise(&Group::of(series, style.measure)?, when, style),
    }
}

/// The series in the order of the summary's rows.
pub(crate) fn ranked(result: &QueryResult, keep_order: bool) -> Vec<&Series> {
    match result {
        QueryResult::Matrix(series) => range::ranked(series).into_iter().map(|(series, _)| series).collect(),
        _ if keep_order => result.series().iter().collect(),
        _ => instant::ranked(result.series()),
    }
}

fn lone_value(words: &str, value: Cell, time: Timestamp) -> Summary {
    Summary {
        text: format!("{words}, at {time}."),
        figures: Figures { value: Some(value), ..Figures::default() },
        notes: Vec::new(),
    }
}

/// The series of one result, and what they share.
struct Group<'a> {
    series: &'a [Series],
    common: Labels,
    /// `None` if all are NaN.
    last_values: Option<Distribution>,
    measure: Measure,
}

impl<'a> Group<'a> {
    fn of(series: &'a [Series], measure: Measure) -> Option<Self> {
        (!series.is_empty()).then(|| Self {
            series,
            measure,
            common: Labels::common_to(series),
            last_values: Distribution::of(series.iter().map(Series::last)),
        })
    }

    fn say(&self, value: f64) -> String {
        self.measure.say(Number::tidy(value))
    }

    fn say_last(&self, series: &Series, exact: bool) -> String {
        match Cell::last_of(series, exact) {
            Cell::Number(number) => self.measure.say(number),
            Cell::Text(words) => words,
        }
    }

    /// What tells `series` from the others.
    fn own_labels(&self, series: &Series) -> String {
        series.labels.without(&self.common).to_string()
    }

    fn name_in_sentence(&self, series: &Series) -> String {
        let name = match self.series {
            [_] if self.common.is_empty() => "The result".to_owned(),
            [_] => self.common.to_string(),
            _ => self.own_labels(series),
        };
        shortened(&name, LONGEST_NAME_IN_SENTENCE)
    }

    fn figures(&self) -> Figures {
        let spread =
            self.last_values.as_ref().filter(|_| self.series.len() >= SPREAD_FROM_SERIES).map(|values| Spread {
                min: Number::tidy(values.min()),
                median: Number::tidy(values.median()),
                p90: Number::tidy(values.percentile(90)),
                max: Number::tidy(values.max()),
                sum: Number::tidy(values.sum()),
            });
        Figures {
            series_count: Some(self.series.len()),
            common_labels: (!self.common.is_empty()).then(|| self.common.to_string()),
            spread,
            ..Figures::default()
        }
    }

    fn histogram_note(&self) -> Option<String> {
        self.series.iter().any(|series| series.histogram.is_some()).then(|| {
            "A native histogram is ranked, summed and traced by its count of observations. For its quantiles use histogram_quantile().".to_owned()
        })
    }
}

/// Greatest `size` first and NaN last. Ties go by labels, so that every page sees the same order.
fn largest_first<T>(items: &mut [T], size_and_labels: impl Fn(&T) -> (f64, &Labels)) {
    items.sort_by(|a, b| {
        let ((a, a_labels), (b, b_labels)) = (size_and_labels(a), size_and_labels(b));
        b.partial_cmp(&a).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan())).then_with(|| a_labels.cmp(b_labels))
    });
}

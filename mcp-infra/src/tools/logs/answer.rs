//! The answer of `get_logs`.

use jiff::Timestamp;
use mcp_common::{Table, number, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::summary::summary;
use crate::model::logs::digest::{Digest, MOST_RAW_ENTRIES};
use crate::model::logs::folding::Pattern;
use crate::model::logs::level::Level;
use crate::model::metrics::series::QueryResult;

/// What was asked for and could not be read.
#[derive(Default)]
pub(super) struct Unread {
    /// A sentence for each part.
    pub gaps: Vec<String>,
}

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Logs {
    lines_read: Option<usize>,
    /// False when the period has lines that were not read.
    complete: bool,
    pub patterns: Table<PatternRow>,
    pub lines: Table<LineRow>,
    pub series: Table<SeriesRow>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct PatternRow {
    level: Level,
    count: usize,
    /// Set when there are several.
    source: Option<String>,
    http_status: Option<String>,
    first: String,
    /// Null for a single line.
    last: Option<String>,
    example: String,
    /// The commonest values of what varies among the lines, with their counts.
    values: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct LineRow {
    time: String,
    source: Option<String>,
    text: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct SeriesRow {
    labels: String,
    last: f64,
    last_at: String,
    max: f64,
    peak_at: String,
}

impl SeriesRow {
    /// Highest first.
    pub(crate) fn all(result: &QueryResult) -> Vec<Self> {
        let mut rows: Vec<_> = result
            .series()
            .iter()
            .filter_map(|series| {
                let last = series.points.last()?;
                let max = series.points.iter().max_by(|a, b| a.value.total_cmp(&b.value))?;
                let round = |value: f64| if value.fract() == 0.0 { value } else { number::significant(value) };
                Some(Self {
                    labels: series.labels.to_string(),
                    last: round(last.value),
                    last_at: second(last.time()),
                    max: round(max.value),
                    peak_at: second(max.time()),
                })
            })
            .collect();
        rows.sort_by(|a, b| b.max.total_cmp(&a.max));
        rows
    }
}

pub(super) struct Report {
    pub summary: String,
    pub logs: Logs,
    pub notes: Vec<String>,
}

impl Report {
    /// `subject` is such as "container api in the 1h to …". `sole_source` is named there, and so in no row.
    pub(super) fn of_lines(mut digest: Digest, unread: Unread, subject: &str, sole_source: &str) -> Self {
        let mut logs =
            Logs { lines_read: Some(digest.lines_read), complete: unread.gaps.is_empty(), ..Logs::default() };
        let mut notes = unread.gaps;
        if digest.patterns.unfolded > 0 {
            notes.push(format!(
                "Too varied to fold: {} counted but not shown, with {}. Narrow with `contains` or a shorter period.",
                text::count(digest.patterns.unfolded, "line"),
                text::count(digest.patterns.unfolded_errors, "error")
            ));
        }
        let patterns = std::mem::take(&mut digest.patterns).ranked();
        let summary = summary(&digest, &patterns, subject, logs.complete);
        if digest.newest.len() == MOST_RAW_ENTRIES {
            notes.push(format!("`raw` keeps the newest {MOST_RAW_ENTRIES} lines. For older ones, set `until`."));
        }
        let named = |source: String| Some(source).filter(|source| source != sole_source);
        let newest_first = digest.newest.into_values().rev();
        logs.lines = newest_first
            .map(|(source, entry)| LineRow {
                time: format!("{:.3}", entry.time),
                source: named(source),
                text: entry.whole(),
            })
            .collect();
        logs.patterns = patterns
            .into_iter()
            .map(|Pattern { source, level, http_status, count, first, last, example, values, .. }| PatternRow {
                level,
                count,
                source: named(source),
                http_status,
                first: second(first),
                last: (count > 1).then(|| second(last)),
                example,
                values,
            })
            .collect();
        Self { summary, logs, notes }
    }

    pub(super) fn of_series(rows: Vec<SeriesRow>, unread: Unread, subject: &str) -> Self {
        let highest =
            rows.first().map(|top| format!(" The highest is {} with {} at {}.", top.labels, top.max, top.peak_at));
        let summary = format!("{} series from {subject}.{}", rows.len(), highest.unwrap_or_default());
        let logs = Logs { complete: unread.gaps.is_empty(), series: rows.into_iter().collect(), ..Logs::default() };
        Self { summary, logs, notes: unread.gaps }
    }
}

fn second(time: Timestamp) -> String {
    format!("{time:.0}")
}

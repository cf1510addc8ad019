//! What one of a panel's queries gave, as its part of the answer.

use mcp_common::{Error, Table, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::chart;
use crate::model::metrics::cell::Number;
use crate::model::metrics::chart::Plot;
use crate::model::metrics::evaluation::{Evaluation, Range};
use crate::model::metrics::promql;
use crate::model::metrics::series::{QueryResult, Series};
use crate::model::metrics::summary::{Figures, Summary};
use crate::model::time::Window;
use crate::model::wording::shortened;
use crate::sources::loki::wire::Line;

pub(super) const MOST_LINES: usize = 10;
const LONGEST_LINE: usize = 200;

#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct QueryReport {
    /// Its legend, or its letter.
    pub name: String,
    /// With its variables filled in.
    pub query: String,
    pub result: Option<String>,
    /// Why it gave no result.
    pub error: Option<String>,
    #[serde(flatten)]
    pub figures: Figures,
    /// Newest first.
    pub lines: Table<LineRow>,
    /// Its part of the panel's summary.
    #[serde(skip)]
    pub brief: String,
    #[serde(skip)]
    pub has_one_series: bool,
    #[serde(skip)]
    pub notes: Vec<String>,
    #[serde(skip)]
    pub source: Option<String>,
    #[serde(skip)]
    pub failure: Option<Error>,
    #[serde(skip)]
    pub plot: Option<Plot>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct LineRow {
    time: String,
    text: String,
}

impl QueryReport {
    /// False if there is none.
    pub(super) fn add_series(&mut self, result: &QueryResult, summary: Option<Summary>, when: Evaluation) -> bool {
        let Some(summary) = summary else {
            (self.brief, self.result, self.figures) =
                (format!("{}: no series", self.name), Some(format!("No series {when}.")), Figures::empty());
            return false;
        };
        self.brief = match result {
            QueryResult::Vector(series) | QueryResult::Matrix(series) => {
                self.has_one_series = series.len() == 1;
                latest(&self.name, series, when).unwrap_or_default()
            }
            QueryResult::Scalar(value) => format!("{}: {}", self.name, Number::tidy(*value)),
            QueryResult::String(text) => format!("{}: {text}", self.name),
        };
        (self.result, self.figures) = (Some(summary.text), summary.figures);
        self.notes.extend(summary.notes);
        true
    }

    pub(super) fn plot_instant(&mut self, instant: &QueryResult, history: Result<&QueryResult, &Error>, range: Range) {
        self.plot =
            history.ok().map(|history| Plot::leading_to(instant, promql::chooses_order(&self.query), history, range));
        self.notes.push(match history {
            Ok(_) => "The chart repeats an instant query over the period; its numbers are of the end.".to_owned(),
            Err(error) => format!("The history of an instant query could not be read for the chart. {error}"),
        });
    }

    pub(super) fn add_lines(&mut self, lines: &[Line], window: Window) {
        let count = text::count(lines.len(), "log line");
        let or_more = if lines.len() < MOST_LINES { "" } else { " or more" };
        self.brief = format!("{}: {count}{or_more}", self.name);
        self.result = Some(if lines.len() < MOST_LINES {
            format!("{count} in {window}.")
        } else {
            format!("The newest {count} of {window}. get_logs with this query as `logql` folds many more.")
        });
        let row =
            |line: &Line| LineRow { time: format!("{:.0}", line.time), text: shortened(&line.text, LONGEST_LINE) };
        self.lines = lines.iter().rev().map(row).collect();
    }
}

/// The largest of the latest values, under its legend: "Rx eth0: 1200 (largest of 3)".
fn latest(legend: &str, all: &[Series], when: Evaluation) -> Option<String> {
    let newest = |series: &Series| series.points.last().map(|point| point.time());
    // A series that has ended must not pass for the present.
    let ended = |series: &Series| match when {
        Evaluation::Over(range) => {
            newest(series).filter(|time| range.window.end.duration_since(*time).unsigned_abs() > range.step)
        }
        Evaluation::At(_) => None,
    };
    let rank = |series: &Series| (ended(series).is_none(), !series.last().is_nan());
    let top = all.iter().max_by(|a, b| rank(a).cmp(&rank(b)).then(a.last().total_cmp(&b.last())))?;
    let name = chart::fill_legend(legend, &top.labels);
    let among = if all.len() > 1 { format!(" (largest of {})", all.len()) } else { String::new() };
    let when_ended = ended(top).map(|time| format!(", last seen at {time}")).unwrap_or_default();
    Some(format!("{name}: {}{among}{when_ended}", Number::tidy(top.last())))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use jiff::Timestamp;

    use super::*;

    #[test]
    fn a_series_that_has_ended_is_not_the_latest_value() {
        let window = Window { start: Timestamp::UNIX_EPOCH, end: Timestamp::from_second(180).unwrap() };
        let when = Evaluation::Over(Range { window, step: Duration::from_mins(1) });
        let all = [
            Series::made_up(&[("device", "old")], &[9.0, 9.0]),
            Series::made_up(&[("device", "eth0")], &[1.0, 1.0, 1.0, 2.0]),
            Series::made_up(&[("device", "lo")], &[1.0, 1.0, 1.0, f64::NAN]),
        ];
        assert_eq!(latest("Rx {{ device }}", &all, when).unwrap(), "Rx eth0: 2 (largest of 3)");
        assert_eq!(latest("{{device}}", &all[..1], when).unwrap(), "old: 9, last seen at 1970-01-01T00:01:00Z");
    }
}

//! `query_prometheus`.

use std::time::Duration;

use jiff::Timestamp;
use mcp_common::chart::Chart;
use mcp_common::{Answer, Error, Json, Paging, Result, Tool, call, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::paged;
use crate::model::metrics::chart::{self, NO_VALUES, Plot};
use crate::model::metrics::evaluation::{Evaluation, Range};
use crate::model::metrics::promql;
use crate::model::metrics::series::QueryResult;
use crate::model::metrics::summary::{Figures, Style, summarise};
use crate::model::time::{Window, parse_instant};
use crate::sources::prometheus::empty;
use crate::tools::prometheus::{INCOMPLETE, PrometheusTools};

const USUAL_PERIOD: Duration = Duration::from_hours(1);
/// So few are summarised in about the time that it takes to hand them to another thread.
const MOST_INLINE_POINTS: usize = 100;

#[derive(Deserialize, JsonSchema)]
struct QueryPrometheus {
    /// PromQL.
    query: String,
    /// For one instant; default now. RFC 3339, Unix seconds or ms, now-1h, or 1h (ago).
    time: Option<String>,
    /// For a range; written like `time`.
    start: Option<String>,
    /// Default now.
    end: Option<String>,
    /// Such as 30s or 5m; chosen if left out.
    step: Option<String>,
    /// Every point, in place of statistics.
    #[serde(default)]
    raw: bool,
    /// Add a PNG of the first 10 series; without `start`, over 1h.
    #[serde(default)]
    chart: bool,
    #[serde(flatten)]
    paging: Paging,
}

impl QueryPrometheus {
    fn evaluation(&self, now: Timestamp) -> Result<Evaluation> {
        let is_range = self.start.is_some() || self.end.is_some() || self.step.is_some();
        match (&self.time, is_range) {
            (Some(_), true) => Err(Error::caller(
                "Give `time` for one instant, or `start`, `end` and `step` for a range, but not both.",
            )),
            (Some(time), false) => parse_instant("time", time, &call::local(now)).map(Evaluation::At),
            (None, false) => Ok(Evaluation::At(now)),
            (None, true) => {
                let window = Window::parse(
                    ("start", self.start.as_deref()),
                    ("end", self.end.as_deref()),
                    USUAL_PERIOD,
                    &call::local(now),
                )?;
                let range = self
                    .step
                    .as_ref()
                    .map_or(Ok(Range::with_chosen_step(window)), |step| Range::with_step(window, step));
                range.map(Evaluation::Over)
            }
        }
    }
}

impl PrometheusTools {
    pub(in crate::tools::prometheus) fn query_tools() -> Vec<Tool<Self>> {
        tools![query_prometheus]
    }

    /// Runs PromQL, for any question about metrics or their history. Gives values at one `time`, or from
    /// `start` each series' last, min, mean, max, peak time and a short trace; largest first. An empty
    /// result says why. Example: `query="sum by (job) (rate(http_requests_total[5m]))"`, start="6h".
    #[tool]
    async fn query_prometheus(&self, Parameters(arguments): Parameters<QueryPrometheus>) -> Result<Json<Figures>> {
        let (query, paging) = (arguments.query.trim(), &arguments.paging);
        let now = if paging.offset() == 0 { self.recent.now_for(query, call::now()) } else { call::now() };
        let when = arguments.evaluation(now)?;
        let fetched = self.prometheus.query(query, when).await?;

        let style = Style::of_query(query, arguments.raw);
        let result = fetched.clone();
        let work = move || summarise(&result.data, when, style);
        let points: usize = fetched.data.series().iter().map(|series| series.points.len()).sum();
        let summary = if points <= MOST_INLINE_POINTS { work() } else { call::blocking(work).await? };
        let incomplete = if fetched.require_complete().is_ok() { "" } else { INCOMPLETE };
        let mut notes = fetched.notes();
        notes.extend((when.end() > call::now()).then(|| format!("{} is in the future: it is now {now}.", when.end())));
        let Some(mut summary) = summary else {
            let why = empty::explain(&self.prometheus, query).await;
            notes.extend(arguments.chart.then(|| NO_VALUES.to_owned()));
            return Ok(Answer::new(format!("{incomplete}No series {when}. {why}"), Figures::empty()).notes(notes));
        };

        summary.text.insert_str(0, incomplete);
        summary.notes.splice(..0, notes);
        let mut chart = None;
        if arguments.chart && paging.offset() == 0 {
            match self.chart(query, &fetched.data, when).await {
                Ok((drawn, notes)) => {
                    chart = Some(drawn);
                    summary.notes.extend(notes);
                }
                Err(error) => summary.notes.push(format!("No chart: {error}")),
            }
        }
        paged(summary, chart, self.prometheus.link(query), now, paging).await
    }
}

impl PrometheusTools {
    /// One instant makes no line, so the hour that led to it is read.
    async fn chart(&self, query: &str, result: &QueryResult, when: Evaluation) -> Result<(Chart, Vec<String>)> {
        match result {
            QueryResult::String(_) => Err(Error::caller("a string cannot be drawn.")),
            QueryResult::Matrix(_) => Ok(chart::of_query(query, Plot::of(result, when))),
            QueryResult::Vector(_) | QueryResult::Scalar(_) => {
                let window = Window::ending_at(when.end(), USUAL_PERIOD);
                let range = Range::with_chosen_step(window);
                let history = self.prometheus.query(query, Evaluation::Over(range)).await?;
                let plot = Plot::leading_to(result, promql::chooses_order(query), &history.data, range);
                let (chart, mut notes) = chart::of_query(query, plot);
                notes.insert(
                    0,
                    format!("The chart shows {window}; the numbers are of its end. `start` sets a period for both."),
                );
                Ok((chart, notes))
            }
        }
    }
}

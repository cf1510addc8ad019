//! The `prometheus` toolset.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use jiff::Timestamp;
use mcp_common::chart::Chart;
use mcp_common::duration::whole_second;
use mcp_common::{Answer, Check, Error, Json, Paging, Result, Toolset, call};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::paged;
use crate::model::metrics::chart::{self, NO_VALUES, Plot};
use crate::model::metrics::evaluation::{Evaluation, Range};
use crate::model::metrics::promql;
use crate::model::metrics::series::QueryResult;
use crate::model::metrics::summary::{Figures, Style, summarise};
use crate::model::time::{Window, parse_instant};
use crate::sources::Sources;
use crate::sources::prometheus::client::{FRESH_FOR, Prometheus};
use crate::sources::prometheus::empty;

const USUAL_PERIOD: Duration = Duration::from_hours(1);
/// So few are summarised in about the time that it takes to hand them to another thread.
const MOST_INLINE_POINTS: usize = 100;
/// Every call looks through them all.
const MOST_RECENT_QUERIES: usize = 128;

struct PrometheusTools {
    prometheus: Prometheus,
    recent: RecentQueries,
}

pub(crate) fn toolset(sources: &Sources) -> Toolset {
    let tools = PrometheusTools { prometheus: sources.prometheus.clone(), recent: RecentQueries::default() };
    Toolset::new("prometheus", tools, PrometheusTools::tool_router()).with_check(
        "Prometheus",
        sources.prometheus.clone(),
        check,
    )
}

async fn check(prometheus: Prometheus) -> Result<Check> {
    if !prometheus.is_present().await? {
        return Ok(Check::Skipped("not configured: set `url` in [prometheus], or PROMETHEUS_URL".to_owned()));
    }
    prometheus.query("vector(1)", Evaluation::At(call::now())).await?;
    Ok(Check::Working(format!("{} answers queries", prometheus.describe().await?)))
}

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
            (Some(time), false) => parse_instant("time", time, now).map(Evaluation::At),
            (None, false) => Ok(Evaluation::At(now)),
            (None, true) => {
                let window =
                    Window::parse(("start", self.start.as_deref()), ("end", self.end.as_deref()), USUAL_PERIOD, now)?;
                let range = self
                    .step
                    .as_ref()
                    .map_or(Ok(Range::with_chosen_step(window)), |step| Range::with_step(window, step));
                range.map(Evaluation::Over)
            }
        }
    }
}

#[tool_router]
impl PrometheusTools {
    /// Runs PromQL, for any question about metrics or their history. Gives values at one `time`, or from
    /// `start` each series' last, min, mean, max, peak time and a short trace; largest first. An empty
    /// result says why. Example: `query="sum by (job) (rate(http_requests_total[5m]))"`, start="6h".
    #[tool]
    async fn query_prometheus(&self, Parameters(arguments): Parameters<QueryPrometheus>) -> Result<Json<Figures>> {
        let (query, paging) = (arguments.query.trim(), &arguments.paging);
        let now = if paging.offset() == 0 { self.recent.now_for(query, call::now()) } else { call::now() };
        let when = arguments.evaluation(now)?;
        let fetched = self.prometheus.query(query, when).await?;

        let style = Style { raw: arguments.raw, keep_order: promql::chooses_order(query) };
        let result = fetched.clone();
        let work = move || summarise(&result.data, when, style);
        let points: usize = fetched.data.series().iter().map(|series| series.points.len()).sum();
        let summary = if points <= MOST_INLINE_POINTS { work() } else { call::blocking(work).await? };
        let mut notes = fetched.notes.clone();
        notes.extend((when.end() > call::now()).then(|| format!("{} is in the future: it is now {now}.", when.end())));
        let Some(mut summary) = summary else {
            let why = empty::explain(&self.prometheus, query).await;
            notes.extend(arguments.chart.then(|| NO_VALUES.to_owned()));
            return Ok(
                Answer::new(format!("{}No series {when}. {why}", fetched.incomplete()), Figures::empty()).notes(notes)
            );
        };

        summary.text.insert_str(0, fetched.incomplete());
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

/// When each recent query was first asked. Asked again while its reply is fresh, it gets the same
/// "now", and so is the same request, which the cache answers.
#[derive(Default)]
struct RecentQueries(Mutex<HashMap<String, Timestamp>>);

impl RecentQueries {
    fn now_for(&self, query: &str, now: Timestamp) -> Timestamp {
        let mut asked = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        asked.retain(|_, first| now.duration_since(*first).unsigned_abs() < FRESH_FOR);
        let first = asked.get(query).copied().unwrap_or(now);
        if asked.len() < MOST_RECENT_QUERIES {
            asked.insert(query.to_owned(), first);
        }
        // Whole seconds keep every time in the answer short.
        whole_second(first)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_query_keeps_its_now_for_five_seconds() {
        let recent = RecentQueries::default();
        let asked = [("a", 900), ("b", 4000), ("a", 5800), ("a", 5900), ("b", 8900)];
        let seconds =
            asked.map(|(query, ms)| recent.now_for(query, Timestamp::from_millisecond(ms).unwrap()).as_second());
        assert_eq!(seconds, [0, 4, 0, 5, 4]);
    }

    #[test]
    fn a_burst_of_queries_fills_a_fixed_room() {
        let recent = RecentQueries::default();
        for number in 0..1000 {
            recent.now_for(&number.to_string(), Timestamp::UNIX_EPOCH);
        }
        assert_eq!(recent.0.lock().unwrap().len(), MOST_RECENT_QUERIES);
    }
}

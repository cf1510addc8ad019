//! The `find_anomalies` tool.

use std::time::Duration;

use mcp_common::duration::{self, whole_second};
use mcp_common::{Answer, Json, Paging, Result, Tool, call, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{Anomalies, Report, report, unchanged_note};
use super::change::judge;
use super::load::load;
use super::plan::{Periods, Subject};
use super::{chart, failures};
use crate::model::metrics::chart::NO_VALUES;
use crate::model::metrics::series::NAME_LABEL;
use crate::model::time::Window;
use crate::sources::prometheus::empty;
use crate::sources::prometheus::metadata::Metadata;
use crate::tools::prometheus::{INCOMPLETE, PrometheusTools};

const USUAL_PERIOD: Duration = Duration::from_mins(30);

#[derive(Deserialize, JsonSchema)]
struct FindAnomalies {
    /// Such as {job="api"}, a metric name, or any PromQL. Default: every series.
    selector: Option<String>,
    /// Default 30m before `until`. RFC 3339, Unix time, or 2h (ago).
    since: Option<String>,
    /// Default now.
    until: Option<String>,
    /// Add a PNG of the first 4 changes.
    #[serde(default)]
    chart: bool,
    #[serde(flatten)]
    paging: Paging,
}

impl PrometheusTools {
    pub(in crate::tools::prometheus) fn anomalies_tools() -> Vec<Tool<Self>> {
        tools![find_anomalies]
    }

    /// Finds which series changed most in a period against the time before, for "what changed?": before, after
    /// and when it began, counters as rates, the share of HTTP 5xx, and series that appeared or vanished. It shows coincidence, not
    /// cause. Reads up to 10,000 series. Example: selector='{instance="web-1:9100"}', since="1h".
    #[tool]
    async fn find_anomalies(&self, Parameters(arguments): Parameters<FindAnomalies>) -> Result<Json<Anomalies>> {
        let now = whole_second(call::now());
        let (since, until) = (("since", arguments.since.as_deref()), ("until", arguments.until.as_deref()));
        let asked = Window::parse(since, until, USUAL_PERIOD, &call::local(now))?;
        // In the future every series would seem to have vanished.
        let periods = Periods::around(Window { start: asked.start.min(now), end: asked.end.min(now) })?;
        let subject = Subject::new(arguments.selector.as_deref());

        let (loaded, metadata) =
            tokio::join!(load(&self.prometheus, &subject, periods), Metadata::read(&self.prometheus));
        let loaded = loaded?;
        let periods = loaded.periods;
        let mut notes: Vec<_> = loaded.replies.iter().flat_map(|reply| reply.notes()).collect();
        notes.dedup();
        notes.extend((asked.end > now).then(|| "The period was cut off at the present.".to_owned()));
        if loaded.series().next().is_none() {
            let why = match &arguments.selector {
                Some(selector) => empty::explain(&self.prometheus, selector).await,
                None => "Prometheus holds no samples for that time.".to_owned(),
            };
            let summary = format!("No series to compare in {}. {why}", periods.window);
            notes.extend(arguments.chart.then(|| NO_VALUES.to_owned()));
            return Ok(Answer::new(summary, Anomalies::default()).notes(notes));
        }

        let cut = loaded.first_point().and_then(|first| periods.cut_to(first));
        notes.extend(cut.filter(|_| loaded.history_start.is_none()).map(|cut| {
            let [had, usual] = [cut.baseline, periods.baseline].map(duration::describe);
            format!("These series have only {had} of history before the period, in place of the usual {usual}.")
        }));
        let incomplete =
            if loaded.replies.iter().all(|reply| reply.require_complete().is_ok()) { "" } else { INCOMPLETE };
        let late_start = loaded.history_start.map(|start| {
            let outcome = if periods.window.start > asked.start { ", so a shorter period was used" } else { "" };
            format!("These series begin only at {start:.0}{outcome}. ")
        });
        let opening = incomplete.to_owned() + &late_start.unwrap_or_default();

        // Without metadata, names and shapes still tell the counters.
        let metadata = metadata.unwrap_or_default();
        let wants_chart = arguments.chart && arguments.paging.offset() == 0;
        let (Report { summary, rows, notes: caveats, .. }, drawn) = call::blocking(move || {
            let all: Vec<_> = loaded.series().collect();
            let outcomes = call::while_wanted(&all).map(|series| {
                let declared = series.labels.get(NAME_LABEL).and_then(|name| metadata.of(name));
                judge(series, declared.map(|declared| declared.kind.as_str()), periods)
            });
            let (outcomes, periods): (Vec<_>, _) = (outcomes.collect(), cut.unwrap_or(periods));
            let unchanged = unchanged_note(&all, &outcomes);
            let mut report = report(outcomes, periods, loaded.left_out.as_ref());
            // Neither holds for metrics that were read only in part.
            if loaded.left_out.is_none() {
                report.summary.extend(failures::share(&report.changes, &all, periods).map(|share| format!(" {share}")));
                report.notes.extend(unchanged);
            }
            let drawn = wants_chart.then(|| chart::of_changes(&report.changes, &all, periods));
            (report, drawn)
        })
        .await?;
        let (chart, chart_note) = drawn.unwrap_or_default();
        let answer = Answer::new(opening + &summary, rows).notes(notes).notes(caveats).notes(chart_note);
        answer.with_chart(chart).await.paged(&arguments.paging, |rows| &mut rows.anomalies)
    }
}

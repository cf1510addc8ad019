//! Puts the results of a panel's queries together, as one summary and one chart.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::{StreamExt, stream};
use mcp_common::chart::Chart;
use mcp_common::{Error, Result, text};

use super::answer::QueryReport;
use super::chart::{self, QueryPlot};
use super::load::Runner;
use crate::model::metrics::chart::NO_VALUES;
use crate::model::time::Window;
use crate::sources::grafana::dashboard::{Dashboard, Panel, Query};
use crate::tools::grafana::variables::load::Clients;
use crate::tools::grafana::variables::options::ALL;
use crate::tools::grafana::variables::resolve::Resolver;
use crate::tools::grafana::variables::template;

const QUERIES_AT_ONCE: usize = 6;
/// Shared among a panel's queries, when it has several.
const MOST_ROWS: usize = 12;

pub(crate) struct PanelReport {
    pub summary: String,
    pub queries: Vec<QueryReport>,
    pub selected: Vec<(String, Vec<String>)>,
    pub data_sources: BTreeSet<String>,
    pub notes: Vec<String>,
    pub chart: Option<Chart>,
}

pub(crate) async fn run(
    clients: &Clients,
    dashboard: &Dashboard,
    panel: &Panel,
    given: &BTreeMap<String, String>,
    window: Window,
    wants_chart: bool,
) -> Result<PanelReport> {
    let queries: Vec<_> = panel.queries.iter().filter(|query| !query.is_hidden && !query.text.is_empty()).collect();
    let texts =
        queries.iter().flat_map(|query| [&query.text].into_iter().chain(&query.source.name).chain(&query.least_step));
    let texts: Vec<_> = texts.chain(&panel.least_step).map(String::as_str).collect();
    let mut resolver =
        Resolver::new(clients, panel.variables.iter().chain(&dashboard.variables).collect(), given, window)?;
    resolver.resolve(&texts).await?;

    let runner = Runner { clients, bindings: &resolver.bindings, panel, window, wants_chart };
    let runs: Vec<_> = queries.iter().map(|query| runner.report(query)).collect();
    let mut reports: Vec<_> = stream::iter(runs).buffered(QUERIES_AT_ONCE).collect().await;
    if let Some(Some(failure @ Error::Service(_))) = reports.first().map(|report| &report.failure)
        && reports.iter().all(|report| report.failure.is_some())
    {
        return Err(failure.clone());
    }

    let mut notes = resolver.notes;
    notes.extend(caveats(dashboard, panel));
    let unknown: BTreeSet<_> = queries
        .iter()
        .flat_map(|query| template::names_in(&query.text))
        .filter(|name| !resolver.bindings.contains_key(*name))
        .collect();
    notes.extend(
        (!unknown.is_empty())
            .then(|| format!("Not a variable of this dashboard, and left as written: {}.", text::list(unknown))),
    );
    for note in reports.iter_mut().flat_map(|report| std::mem::take(&mut report.notes)) {
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
    notes.extend(share_rows(&mut reports));

    let unit =
        panel.unit.as_ref().filter(|unit| !matches!(unit.as_str(), "short" | "none")).map(|unit| match unit.as_str() {
            "percentunit" => ", where 1 is 100%".to_owned(),
            unit => format!(", in {unit}"),
        });
    let assumed = (!resolver.assumed.is_empty()).then(|| format!(", assuming {}", text::list(&resolver.assumed)));
    let title = template::fill_text(&panel.title, &resolver.bindings);
    let mut chart = None;
    if wants_chart {
        let chosen = resolver
            .selected
            .iter()
            .map(|(name, values)| format!(" · {name}={}", values.join(",").replace(ALL, "All")));
        let context = dashboard.title.clone() + &chosen.collect::<String>();
        let plots = plots(&queries, &mut reports, &mut notes);
        if !plots.is_empty() {
            let (drawn, caveats) = chart::of_panel(&title, context, panel.unit.as_deref(), plots);
            chart = Some(drawn);
            notes.extend(caveats);
        }
    }
    let name = if title.is_empty() { "An untitled panel".to_owned() } else { format!("\"{title}\"") };
    let opening =
        format!("{name} in \"{}\"{}{}", dashboard.title, unit.unwrap_or_default(), assumed.unwrap_or_default());
    let summary = match reports.as_mut_slice() {
        [] => format!("{opening} has no query that can be run: only PromQL and LogQL are."),
        [report] => format!("{opening}: {}", report.result.take().or_else(|| report.error.clone()).unwrap_or_default()),
        several => {
            let briefs: Vec<_> = several.iter().map(|report| report.brief.clone()).collect();
            // The summary and its row say all there is about a lone series.
            for report in several.iter_mut().filter(|report| report.has_one_series) {
                report.result = None;
            }
            format!("{opening}. Latest values of {window}: {}.", briefs.join("; "))
        }
    };
    let data_sources = reports.iter().filter_map(|report| report.source.clone()).collect();
    Ok(PanelReport { summary, queries: reports, selected: resolver.selected, data_sources, notes, chart })
}

/// Takes what each query has to draw, and notes what is missing.
fn plots(queries: &[&Query], reports: &mut [QueryReport], notes: &mut Vec<String>) -> Vec<QueryPlot> {
    let (mut plots, mut missing) = (Vec::new(), Vec::new());
    for (query, report) in queries.iter().zip(&mut *reports) {
        let name = report.name.clone();
        match report.plot.take() {
            Some(plot) => {
                plots.push(QueryPlot { name, has_legend: query.legend.is_some(), query: report.query.clone(), plot });
            }
            None => missing.push(name),
        }
    }
    if !plots.is_empty() {
        notes.extend((!missing.is_empty()).then(|| format!("Not in the chart: {}.", text::list(missing))));
    } else if reports.iter().any(|report| !report.lines.is_empty()) {
        notes.push("No chart: log lines cannot be drawn, only a metric query such as count_over_time().".to_owned());
    } else {
        notes.push(NO_VALUES.to_owned());
    }
    plots
}

/// Where Grafana would show something else.
fn caveats(dashboard: &Dashboard, panel: &Panel) -> impl Iterator<Item = String> {
    let hidden = panel.queries.iter().filter(|query| query.is_hidden).count();
    let has_filters = dashboard.variables.iter().any(|variable| variable.has_filters);
    [
        (hidden > 0).then(|| format!("Hidden queries were not run: {hidden}.")),
        panel.has_transformations.then(|| "The panel's transformations are not applied.".to_owned()),
        has_filters.then(|| "The dashboard's ad hoc filters are not applied.".to_owned()),
        panel
            .time_shift
            .as_ref()
            .map(|shift| format!("Grafana shows this panel {shift} earlier; that shift is not applied.")),
    ]
    .into_iter()
    .flatten()
}

/// A lone query keeps its rows, to be paged.
fn share_rows(reports: &mut [QueryReport]) -> Option<String> {
    let most = (reports.len() > 1).then(|| (MOST_ROWS / reports.len()).max(2))?;
    let mut left_out = 0;
    for figures in reports.iter_mut().map(|report| &mut report.figures) {
        left_out += (figures.series.len() + figures.values.len()).saturating_sub(most);
        figures.series.truncate(most);
        figures.values.truncate(most);
    }
    (left_out > 0).then(|| format!("Each query shows its first {most} series; {left_out} more are left out. Narrow `variables`, or run one with query_prometheus."))
}

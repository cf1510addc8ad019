//! Runs one panel's queries and summarises what they give.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use mcp_common::chart::Chart;
use mcp_common::{Error, Result, Table, call, duration, mask_secrets, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::chart::{self, QueryPlot};
use super::dashboard::{Dashboard, Panel, Query};
use super::options::ALL;
use super::resolve::{Clients, Resolver, USUAL_SCRAPE_INTERVAL};
use super::template::{self, Bindings};
use super::{DataSource, Kind};
use crate::loki::wire::{Line, Outcome};
use crate::prometheus::cell::Number;
use crate::prometheus::chart::{NO_VALUES, Plot};
use crate::prometheus::evaluation::{Evaluation, Range};
use crate::prometheus::series::{QueryResult, Series};
use crate::prometheus::summary::{Figures, Style, Summary, summarise};
use crate::prometheus::{empty, promql};
use crate::time::Window;

const QUERIES_AT_ONCE: usize = 6;
/// Shared among a panel's queries, when it has several.
const MOST_ROWS: usize = 12;
const MOST_LINES: usize = 10;
const LONGEST_LINE: usize = 200;
/// "All" can fill in a thousand hosts.
const LONGEST_QUERY: usize = 1000;

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct QueryReport {
    /// Its legend, or its letter.
    name: String,
    /// With its variables filled in.
    query: String,
    result: Option<String>,
    /// Why it gave no result.
    error: Option<String>,
    #[serde(flatten)]
    pub figures: Figures,
    lines: Table<LineRow>,
    /// Its part of the panel's summary.
    #[serde(skip)]
    brief: String,
    #[serde(skip)]
    has_one_series: bool,
    #[serde(skip)]
    notes: Vec<String>,
    #[serde(skip)]
    source: Option<String>,
    #[serde(skip)]
    failure: Option<Error>,
    #[serde(skip)]
    plot: Option<Plot>,
}

#[derive(Serialize, JsonSchema)]
struct LineRow {
    time: String,
    line: String,
}

pub(super) struct PanelReport {
    pub summary: String,
    pub queries: Vec<QueryReport>,
    pub selected: Vec<(String, Vec<String>)>,
    pub data_sources: BTreeSet<String>,
    pub notes: Vec<String>,
    pub chart: Option<Chart>,
}

pub(super) async fn run(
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

    let runner = Runner { clients, resolver: &resolver, panel, window, wants_chart };
    let runs: Vec<_> = queries.iter().map(|query| runner.report(query)).collect();
    let mut reports: Vec<_> = stream::iter(runs).buffered(QUERIES_AT_ONCE).collect().await;
    if let Some(Some(failure @ Error::Service { .. })) = reports.first().map(|report| &report.failure)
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
    let opening =
        format!("\"{title}\" in \"{}\"{}{}", dashboard.title, unit.unwrap_or_default(), assumed.unwrap_or_default());
    let summary = match reports.as_mut_slice() {
        [] => format!("{opening} has no query that can be run: only PromQL and LogQL are."),
        [report] => format!("{opening}. {}", report.result.take().or_else(|| report.error.clone()).unwrap_or_default()),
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

struct Runner<'a> {
    clients: &'a Clients,
    resolver: &'a Resolver<'a>,
    panel: &'a Panel,
    window: Window,
    wants_chart: bool,
}

impl Runner<'_> {
    async fn report(&self, query: &Query) -> QueryReport {
        let name = template::fill_text(query.legend.as_ref().unwrap_or(&query.name), &self.resolver.bindings);
        let mut report = QueryReport { name, query: query.text.clone(), ..QueryReport::default() };
        if let Err(error) = self.fill(query, &mut report).await {
            report.brief = format!("{}: no answer", report.name);
            report.error = Some(error.to_string());
            report.failure = Some(error);
        }
        report.query = text::truncate(&mask_secrets(report.query.trim()), LONGEST_QUERY).into_owned();
        report
    }

    async fn fill(&self, query: &Query, report: &mut QueryReport) -> Result<()> {
        let source = self.resolver.data_source(&query.source).await?;
        let (range, bindings) = self.timing(query, &source);
        let when = if query.is_instant { Evaluation::At(self.window.end) } else { Evaluation::Over(range) };
        let range = range.ending_on_a_step();
        report.source = Some(source.name.clone());
        report.query = template::fill_query(&query.text, &bindings)?;
        let style = Style { raw: false, keep_order: promql::chooses_order(&report.query) };
        match source.kind() {
            Some(Kind::Prometheus) => {
                let prometheus = self.clients.prometheus.through(&source);
                let fetched = prometheus.query(&report.query, when).await?;
                report.notes.clone_from(&fetched.notes);
                let shared = Arc::clone(&fetched);
                let summary = call::blocking(move || summarise(&shared.data, when, style)).await?;
                if !report.add_series(&fetched.data, summary, when) {
                    report.result =
                        Some(format!("No series {when}. {}", empty::explain(&prometheus, &report.query).await));
                } else if self.wants_chart && !query.is_instant {
                    report.plot = Some(Plot::of(&fetched.data, when));
                } else if self.wants_chart {
                    let history = prometheus.query(&report.query, Evaluation::Over(range)).await;
                    report.plot_instant(&fetched.data, history.as_ref().map(|history| &history.data), range);
                }
            }
            Some(Kind::Loki) => {
                let loki = self.clients.loki.through(&source);
                let fetched = match when {
                    Evaluation::At(time) => loki.query(&report.query, time).await?,
                    Evaluation::Over(range) => {
                        loki.query_range(&report.query, self.window, MOST_LINES, Some(range.step)).await?
                    }
                };
                report.notes.clone_from(&fetched.notes);
                match &fetched.data {
                    Outcome::Lines(lines) => report.add_lines(lines, self.window),
                    Outcome::Metrics(result) => {
                        let shared = Arc::clone(&fetched);
                        let summary = call::blocking(move || match &shared.data {
                            Outcome::Metrics(result) => summarise(result, when, style),
                            Outcome::Lines(_) => None,
                        });
                        let is_drawn = report.add_series(result, summary.await?, when) && self.wants_chart;
                        if is_drawn && !query.is_instant {
                            report.plot = Some(Plot::of(result, when));
                        } else if is_drawn {
                            let history =
                                loki.query_range(&report.query, range.window, MOST_LINES, Some(range.step)).await;
                            let history = history.as_ref().map(|history| match &history.data {
                                Outcome::Metrics(history) => history,
                                Outcome::Lines(_) => result,
                            });
                            report.plot_instant(result, history, range);
                        }
                    }
                }
            }
            None => {
                return Err(Error::caller(format!(
                    "Not run: its data source is {}, and only Prometheus and Loki can be asked.",
                    source.plugin
                )));
            }
        }
        Ok(())
    }

    fn timing(&self, query: &Query, source: &DataSource) -> (Range, Bindings) {
        let bindings = &self.resolver.bindings;
        let length = |written: Option<&str>| -> Option<Duration> {
            duration::parse(template::fill_text(written?, bindings).trim_start_matches('>'))
        };
        let own_step = length(query.least_step.as_deref());
        let scrape_interval = own_step.or_else(|| length(source.scrape_interval())).unwrap_or(USUAL_SCRAPE_INTERVAL);
        let least_step = own_step.or_else(|| length(self.panel.least_step.as_deref())).unwrap_or(scrape_interval);
        let step = Range::with_chosen_step(self.window).step.max(least_step);
        let mut bindings = template::with_time(bindings, self.window, step, scrape_interval);
        if query.is_instant {
            bindings.extend(bindings.get("__range").cloned().map(|range| ("__auto".to_owned(), range)));
        }
        (Range { window: self.window, step }, bindings)
    }
}

impl QueryReport {
    /// False if there is none.
    fn add_series(&mut self, result: &QueryResult, summary: Option<Summary>, when: Evaluation) -> bool {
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

    fn plot_instant(
        &mut self,
        instant: &QueryResult,
        history: std::result::Result<&QueryResult, &Error>,
        range: Range,
    ) {
        self.plot =
            history.ok().map(|history| Plot::leading_to(instant, promql::chooses_order(&self.query), history, range));
        self.notes.push(match history {
            Ok(_) => "The chart repeats an instant query over the period; its numbers are of the end.".to_owned(),
            Err(error) => format!("The history of an instant query could not be read for the chart. {error}"),
        });
    }

    fn add_lines(&mut self, lines: &[Line], window: Window) {
        let count = text::count(lines.len(), "log line");
        let or_more = if lines.len() < MOST_LINES { "" } else { " or more" };
        self.brief = format!("{}: {count}{or_more}", self.name);
        self.result = Some(if lines.len() < MOST_LINES {
            format!("{count} in {window}.")
        } else {
            format!("The newest {count} of {window}. get_logs with this query as `logql` folds many more.")
        });
        let row = |line: &Line| LineRow {
            time: format!("{:.0}", line.time),
            line: text::truncate(&mask_secrets(&line.text), LONGEST_LINE).into_owned(),
        };
        self.lines = lines.iter().map(row).collect();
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

//! Runs one of a panel's queries on its data source.

use std::sync::Arc;
use std::time::Duration;

use mcp_common::{Error, Result, call, duration};

use super::answer::{MOST_LINES, QueryReport};
use crate::model::metrics::chart::Plot;
use crate::model::metrics::evaluation::{Evaluation, Range};
use crate::model::metrics::summary::{Style, summarise};
use crate::model::time::Window;
use crate::model::wording::shortened;
use crate::sources::grafana::dashboard::{Panel, Query};
use crate::sources::grafana::datasource::{DataSource, Kind};
use crate::sources::loki::wire::Outcome;
use crate::sources::prometheus::empty;
use crate::tools::grafana::variables::load::Clients;
use crate::tools::grafana::variables::resolve::USUAL_SCRAPE_INTERVAL;
use crate::tools::grafana::variables::template::{self, Bindings};

/// "All" can fill in a thousand hosts.
const LONGEST_QUERY: usize = 1000;

pub(super) struct Runner<'a> {
    pub clients: &'a Clients,
    pub bindings: &'a Bindings,
    pub panel: &'a Panel,
    pub window: Window,
    pub wants_chart: bool,
}

impl Runner<'_> {
    pub(crate) async fn report(&self, query: &Query) -> QueryReport {
        let name = template::fill_text(query.legend.as_ref().unwrap_or(&query.name), self.bindings);
        let mut report = QueryReport { name, query: query.text.clone(), ..QueryReport::default() };
        if let Err(error) = self.fill(query, &mut report).await {
            report.brief = format!("{}: no answer", report.name);
            report.error = Some(error.to_string());
            report.failure = Some(error);
        }
        report.query = shortened(report.query.trim(), LONGEST_QUERY);
        report
    }

    async fn fill(&self, query: &Query, report: &mut QueryReport) -> Result<()> {
        let source = self.clients.data_source(&query.source, self.bindings).await?;
        let (range, bindings) = self.timing(query, &source);
        let when = if query.is_instant { Evaluation::At(self.window.end) } else { Evaluation::Over(range) };
        let range = range.ending_on_a_step();
        report.source = Some(source.name.clone());
        report.query = template::fill_query(&query.text, &bindings)?;
        let style = Style::of_query(&report.query, false);
        match source.kind() {
            Some(Kind::Prometheus) => {
                let prometheus = self.clients.prometheus.through(&source);
                let fetched = prometheus.query(&report.query, when).await?;
                report.notes = fetched.notes();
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
                report.notes = fetched.notes();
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
        let bindings = self.bindings;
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

//! The `explore_metrics` tool.

use std::fmt::Write;

use futures_util::future::try_join_all;
use mcp_common::{Answer, Error, Json, Paging, Result, Table, Tool, call, text, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{Explored, LabelRow, MetricRow, masked_values};
use super::{loki_labels, search};
use crate::model::metrics::evaluation::Evaluation;
use crate::model::metrics::names::similar_names;
use crate::model::metrics::promql::{self, Matchers};
use crate::model::metrics::series::{NAME_LABEL, Series, quote};
use crate::model::wording::shortened;
use crate::sources::prometheus::empty;
use crate::sources::prometheus::metadata::Metadata;
use crate::tools::prometheus::PrometheusTools;

const MOST_EXAMPLES: usize = 8;
/// Of the best match of a search. Each takes a request.
const MOST_LABELS_A_PAGE: usize = 50;
const MOST_LABELS_SHOWN: usize = 5;
const LONGEST_HELP: usize = 140;
const LONGEST_EXAMPLE: usize = 60;

#[derive(Deserialize, JsonSchema)]
struct ExploreMetrics {
    /// Words of a metric's name or help. With `label`: of its values.
    query: Option<String>,
    /// A metric or selector whose labels to list.
    metric: Option<String>,
    /// A label whose values to list, in `metric` or everywhere.
    label: Option<String>,
    /// List Loki's labels, or the values of `label`, for LogQL.
    #[serde(default)]
    loki: bool,
    #[serde(flatten)]
    paging: Paging,
}

impl PrometheusTools {
    pub(in crate::tools::prometheus) fn explore_tools() -> Vec<Tool<Self>> {
        tools![explore_metrics]
    }

    /// Finds what to put in PromQL: metric names with type, help and the best match's labels (`query`), a metric's
    /// labels (`metric`), or a label's values (`label`). Also Loki's labels. Example: query="memory available".
    #[tool]
    async fn explore_metrics(&self, Parameters(arguments): Parameters<ExploreMetrics>) -> Result<Json<Explored>> {
        let [query, metric, label] =
            [&arguments.query, &arguments.metric, &arguments.label].map(|typed| typed.as_deref().map(str::trim));
        if arguments.loki {
            let (summary, values) = loki_labels::explore(&self.loki, query, metric, label).await?;
            let answer = Answer::new(summary, Explored { values, ..Explored::default() });
            return answer.paged(&arguments.paging, |explored| &mut explored.values);
        }
        match (query, metric, label) {
            (_, _, Some(label)) => self.values(label, metric, query, &arguments.paging).await,
            (_, None, None) => self.metrics(query, &arguments.paging).await,
            (None, Some(metric), None) => self.labels(metric, &arguments.paging).await,
            (Some(_), Some(_), None) => Err(Error::caller(
                "Give `query` to find metrics or `metric` to see one's labels. Together they need `label`.",
            )),
        }
    }
}

impl PrometheusTools {
    async fn metrics(&self, query: Option<&str>, paging: &Paging) -> Result<Answer<Explored>> {
        let (names, metadata) =
            tokio::join!(self.prometheus.label_values(NAME_LABEL, None), Metadata::read(&self.prometheus));
        let names = names?;
        let mut notes = names.notes();
        notes.extend(metadata.as_ref().err().map(|error| format!("Types and help could not be read: {error}")));
        let metadata = metadata.unwrap_or_default();
        let help = |name: &str| metadata.of(name).map_or("", |declared| declared.help.as_str());

        let mut found = search::matching(query.unwrap_or_default(), &names.data, help);
        let all = text::count(names.data.len(), "metric");
        let best = found.first().copied().filter(|_| query.is_some() && paging.offset() == 0);
        let mut summary = match (query, found.first()) {
            (None, _) => format!("Prometheus has {all}."),
            (Some(query), Some(best)) => format!("\"{query}\" matches {} of {all}; first {best}.", found.len()),
            (Some(query), None) => {
                found = similar_names(query, &names.data);
                let instead = if found.is_empty() { "Try fewer or other words." } else { "These names are similar." };
                format!("None of {all} has \"{query}\" in its name or help. {instead}")
            }
        };
        if !found.is_empty() && notes.is_empty() && found.iter().all(|name| metadata.of(name).is_none()) {
            notes.push("The server has no type or help for these.".to_owned());
        }
        let row = |name: &str| MetricRow {
            name: name.to_owned(),
            kind: metadata.of(name).map(|declared| declared.kind.clone()),
            help: metadata.of(name).map(|declared| shortened(&declared.help, LONGEST_HELP)),
        };
        let mut explored = Explored { metrics: found.into_iter().map(row).collect(), ..Explored::default() };
        if let Some(best) = best {
            match self.first_labels(best).await {
                Ok((names, _)) if names.is_empty() => {}
                Ok((names, rows)) => {
                    let _ = write!(summary, " Its labels: {}.", text::truncate(&text::list(names), 400));
                    explored.labels = rows;
                }
                Err(error) => notes.push(format!("The labels of {best} could not be read: {error}")),
            }
        }
        Answer::new(summary, explored).notes(notes).paged(paging, |explored| &mut explored.metrics)
    }

    async fn labels(&self, metric: &str, paging: &Paging) -> Result<Answer<Explored>> {
        let selector = selector(metric);
        let count = format!("count({selector})");
        let (names, count, metadata) = tokio::join!(
            self.label_names(Some(&selector)),
            self.prometheus.query(&count, Evaluation::At(call::now())),
            Metadata::read(&self.prometheus)
        );
        let Some(names) = names? else { return self.no_such(metric).await };
        // Each row costs a request, so those of other pages stay blank.
        let paging = &paging.at_most(MOST_LABELS_A_PAGE);
        let page = paging.range(names.len());
        let mut labels: Table<_> = names.iter().map(|_| LabelRow::default()).collect();
        labels.splice(page.clone(), self.label_rows(&names[page], &selector).await?.drain(..));
        let explored = Explored { labels, ..Explored::default() };

        let count = count?;
        let series = count.data.series().first().map_or(0.0, Series::last);
        let mut summary = format!("{metric} has {series} series now, and {}.", text::count(names.len(), "label"));
        let metadata = metadata.unwrap_or_default();
        if let Some(declared) = metadata.of(promql::selectors(metric).first().map_or(metric, |named| named.metric)) {
            let _ = write!(summary, " Type: {}. {}", declared.kind, declared.help);
        }
        Answer::new(summary, explored).notes(count.notes()).paged(paging, |explored| &mut explored.labels)
    }

    /// The names of all of a metric's labels, and rows for the first few.
    async fn first_labels(&self, metric: &str) -> Result<(Vec<String>, Table<LabelRow>)> {
        let selector = selector(metric);
        let names = self.label_names(Some(&selector)).await?.unwrap_or_default();
        let rows = self.label_rows(&names[..names.len().min(MOST_LABELS_SHOWN)], &selector).await?;
        Ok((names, rows))
    }

    async fn label_rows(&self, names: &[String], selector: &str) -> Result<Table<LabelRow>> {
        let rows = names.iter().map(|label| async {
            let values = &self.label_values(label, Some(selector)).await?;
            let examples = values.iter().take(MOST_EXAMPLES).map(|value| shortened(value, LONGEST_EXAMPLE));
            let examples = examples.chain((values.len() > MOST_EXAMPLES).then(|| "…".to_owned()));
            let examples = examples.collect::<Vec<_>>().join(", ");
            Ok::<_, Error>(LabelRow { label: label.clone(), value_count: values.len(), examples })
        });
        Ok(try_join_all(rows).await?.into_iter().collect())
    }

    async fn values(
        &self,
        label: &str,
        metric: Option<&str>,
        query: Option<&str>,
        paging: &Paging,
    ) -> Result<Answer<Explored>> {
        let selector = metric.map(selector);
        let place = metric.map(|metric| format!(" in {metric}")).unwrap_or_default();
        let names = match (self.label_names(selector.as_deref()).await?, metric) {
            (None, Some(metric)) => return self.no_such(metric).await,
            (names, _) => names.unwrap_or_default(),
        };
        let known = || names.iter().map(String::as_str).chain([NAME_LABEL]);
        let exact = known().find(|name| *name == label);
        let Some(label) = exact.or_else(|| known().find(|name| name.eq_ignore_ascii_case(label))) else {
            let similar = similar_names(label, &names);
            let hint = if similar.is_empty() { "Labels" } else { "Similar labels" };
            let listed = if similar.is_empty() { names.join(", ") } else { similar.join(", ") };
            let summary = format!("There is no label {label}{place}. {hint}: {}.", text::truncate(&listed, 600));
            return Ok(Answer::new(summary, Explored::default()));
        };

        let all = self.label_values(label, selector.as_deref()).await?;
        let values: Vec<_> = match query {
            Some(query) => search::matching(query, &all, |_| "").into_iter().map(str::to_owned).collect(),
            None => all.clone(),
        };
        let matches = query.map(|query| format!("; \"{query}\" matches {}", values.len())).unwrap_or_default();
        let summary = format!("The label {label} has {}{place}{matches}.", text::count(all.len(), "value"));
        Answer::new(summary, Explored { values, ..Explored::default() }).paged(paging, |explored| &mut explored.values)
    }

    /// `None` if no series matches.
    async fn label_names(&self, selector: Option<&str>) -> Result<Option<Vec<String>>> {
        let names = self.prometheus.label_names(selector).await?;
        let names: Vec<_> = names.data.iter().filter(|name| *name != NAME_LABEL).cloned().collect();
        // VictoriaMetrics lists the name label even when nothing matches.
        let exists = !names.is_empty() || !self.prometheus.label_values(NAME_LABEL, selector).await?.data.is_empty();
        Ok(exists.then_some(names))
    }

    async fn label_values(&self, label: &str, selector: Option<&str>) -> Result<Vec<String>> {
        Ok(masked_values(label, &self.prometheus.label_values(label, selector).await?.data))
    }

    async fn no_such(&self, metric: &str) -> Result<Answer<Explored>> {
        let why = match Matchers::parse(metric) {
            Some(_) => empty::explain(&self.prometheus, metric).await,
            None => empty::unknown_metric(metric, &self.prometheus.label_values(NAME_LABEL, None).await?.data),
        };
        Ok(Answer::new(format!("No series. {why}"), Explored::default()))
    }
}

/// What is no selector is a name, which may hold any character.
fn selector(metric: &str) -> String {
    Matchers::parse(metric)
        .map_or_else(|| format!("{{{NAME_LABEL}={}}}", quote(metric)), |matchers| matchers.with(None))
}

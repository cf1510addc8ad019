//! Asks Grafana and its data sources what a dashboard's names and variable queries stand for.

use jiff::Timestamp;
use mcp_common::{Error, Result};

use super::options::{self, Lookup};
use super::template::{self, Bindings};
use crate::model::metrics::evaluation::Evaluation;
use crate::model::metrics::series::{NAME_LABEL, QueryResult, Series};
use crate::model::time::Window;
use crate::sources::grafana::client::Grafana;
use crate::sources::grafana::dashboard::{SourceReference, Variable, only};
use crate::sources::grafana::datasource::{self, DataSource, Kind};
use crate::sources::loki::client::Loki;
use crate::sources::prometheus::client::Prometheus;

pub(crate) struct Clients {
    pub grafana: Grafana,
    pub prometheus: Prometheus,
    pub loki: Loki,
}

impl Clients {
    /// The data source that a query or a variable names.
    pub(crate) async fn data_source(&self, reference: &SourceReference, bindings: &Bindings) -> Result<DataSource> {
        let all = self.grafana.data_sources().await?;
        let name = template::fill_text(reference.name.as_deref().unwrap_or("default"), bindings);
        let kind = reference.plugin.as_deref().and_then(Kind::of);
        let found = match (datasource::find(&all, &name), kind) {
            (Some(source), _) => Some(source.clone()),
            // An imported dashboard can keep a placeholder such as ${DS_PROMETHEUS}.
            (None, Some(kind)) if name == "default" || name.starts_with('$') => {
                self.grafana.usual_data_source(kind).await?
            }
            (None, None) if name == "default" => {
                all.iter().find(|source| source.is_default).or_else(|| only(all.iter())).cloned()
            }
            (None, _) => None,
        };
        found.ok_or_else(|| {
            Error::caller(format!("Its data source \"{name}\" is not among Grafana's: {}.", datasource::names(&all)))
        })
    }

    /// Of those that a data source variable offers: the given one, else the saved one, the usual one or the only one.
    pub(super) async fn data_source_for(&self, variable: &Variable, given: Option<&str>) -> Result<DataSource> {
        let regex = variable.regex.as_deref().map(options::javascript_regex).transpose()?;
        let (all, kind) = (self.grafana.data_sources().await?, Kind::of(&variable.query));
        let is_offered = |source: &&DataSource| {
            (source.plugin == variable.query || kind.is_some() && source.kind() == kind)
                && regex.as_ref().is_none_or(|regex| regex.is_match(source.name.as_str()).unwrap_or(false))
        };
        let offered: Vec<_> = all.iter().filter(is_offered).cloned().collect();
        let usual = match kind {
            Some(kind) => self.grafana.usual_data_source(kind).await.ok().flatten(),
            None => None,
        };
        let chosen = match given {
            Some(given) => datasource::find(&offered, given),
            None => (variable.saved.iter().chain(usual.as_ref().map(|source| &source.uid)))
                .find_map(|wanted| datasource::find(&offered, wanted))
                .or_else(|| only(offered.iter())),
        };
        chosen.cloned().ok_or_else(|| {
            let (name, plugin, names) = (&variable.name, &variable.query, datasource::names(&offered));
            Error::caller(format!(
                "Set `{name}` in `variables` to one of Grafana's {plugin} data sources. It has {names}."
            ))
        })
    }

    /// What a variable's query gives, before the variable's regular expression is applied.
    pub(super) async fn look_up(&self, source: &DataSource, query: &str, window: Window) -> Result<Vec<String>> {
        match (Lookup::parse(query), source.kind()) {
            (Some(Lookup::LabelValues { selector, label }), Some(_)) => {
                self.label_values(source, label, selector, window).await
            }
            (Some(Lookup::Metrics(pattern)), Some(Kind::Prometheus)) => {
                let regex = options::javascript_regex(&format!("/{pattern}/"))?;
                let mut names = self.label_values(source, NAME_LABEL, None, window).await?;
                names.retain(|name| regex.is_match(name.as_str()).unwrap_or(false));
                Ok(names)
            }
            (Some(Lookup::QueryResult(query)), Some(Kind::Prometheus)) => {
                let fetched = self.prometheus.through(source).query(query, Evaluation::At(window.end)).await?;
                Ok(match &fetched.data {
                    QueryResult::Vector(all) => all.iter().map(|series| result_line(series, window.end)).collect(),
                    QueryResult::Scalar(value) => vec![value.to_string()],
                    QueryResult::Matrix(_) | QueryResult::String(_) => Vec::new(),
                })
            }
            _ => Err(Error::caller(
                "Only label_values, query_result and metrics, on Prometheus or Loki, can be looked up.",
            )),
        }
    }

    pub(crate) async fn label_values(
        &self,
        source: &DataSource,
        label: &str,
        selector: Option<&str>,
        window: Window,
    ) -> Result<Vec<String>> {
        if source.kind() == Some(Kind::Loki) {
            return self.loki.through(source).label_values(label, selector, window).await;
        }
        let prometheus = self.prometheus.through(source);
        Ok(prometheus.label_values_within(label, selector.as_slice(), Some(window)).await?.data.clone())
    }
}

/// The text in which a variable's regular expression looks: `up{job="api"} 1 1769828400000`.
fn result_line(series: &Series, time: Timestamp) -> String {
    let labels = series.labels.iter().filter(|(name, _)| *name != NAME_LABEL);
    let labels: Vec<_> = labels.map(|(name, value)| format!("{name}=\"{value}\"")).collect();
    let metric = series.labels.get(NAME_LABEL).unwrap_or_default();
    format!("{metric}{{{}}} {} {}", labels.join(","), series.last(), time.as_millisecond())
}

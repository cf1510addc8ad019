//! Grafana's data sources, and which of them is meant.

use mcp_common::{Error, Result};
use serde::Deserialize;

use super::dashboard::{only, some_of};

/// The types of data source that can be queried from here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Prometheus,
    Loki,
}

impl Kind {
    /// Amazon's and Azure's plugins for Prometheus have longer ids.
    pub(crate) fn of(plugin: &str) -> Option<Self> {
        match plugin {
            "loki" => Some(Self::Loki),
            "prometheus" | "victoriametrics-metrics-datasource" => Some(Self::Prometheus),
            _ => plugin.ends_with("prometheus-datasource").then_some(Self::Prometheus),
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Prometheus => "Prometheus",
            Self::Loki => "Loki",
        }
    }

    /// The key in `[grafana]` that chooses among several.
    fn key(self) -> &'static str {
        match self {
            Self::Prometheus => "prometheus_datasource",
            Self::Loki => "loki_datasource",
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct DataSource {
    #[serde(default)]
    pub uid: String,
    #[serde(default)]
    pub name: String,
    #[serde(rename = "type")]
    pub plugin: String,
    #[serde(default)]
    pub is_default: bool,
    json_data: Option<Options>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Options {
    time_interval: Option<String>,
}

impl DataSource {
    pub(crate) fn kind(&self) -> Option<Kind> {
        Kind::of(&self.plugin)
    }

    /// Every stack of Grafana Cloud has two Loki data sources for Grafana's own records, beside the one for logs.
    fn holds_grafanas_records(&self) -> bool {
        [&self.uid, &self.name].iter().any(|id| {
            id.starts_with("grafanacloud-") && (id.ends_with("-alert-state-history") || id.ends_with("-usage-insights"))
        })
    }

    pub(crate) fn scrape_interval(&self) -> Option<&str> {
        self.json_data.as_ref()?.time_interval.as_deref()
    }
}

/// By uid or by name.
pub(crate) fn find<'a>(all: &'a [DataSource], wanted: &str) -> Option<&'a DataSource> {
    let exact = all.iter().find(|source| source.uid == wanted || source.name == wanted);
    exact.or_else(|| only(all.iter().filter(|source| source.name.eq_ignore_ascii_case(wanted.trim()))))
}

pub(crate) fn names(sources: &[DataSource]) -> String {
    some_of(sources.iter().map(|source| format!("\"{}\"", source.name)))
}

/// The one that the operator named, else the default, else the only one. `None` if there is none of that kind.
pub(super) fn choose(all: &[DataSource], kind: Kind, configured: Option<&str>) -> Result<Option<DataSource>> {
    let may_be_meant = |source: &&DataSource| configured.is_some() || !source.holds_grafanas_records();
    let candidates: Vec<_> =
        all.iter().filter(|source| source.kind() == Some(kind)).filter(may_be_meant).cloned().collect();
    let (name, key, names) = (kind.name(), kind.key(), names(&candidates));
    if let Some(wanted) = configured {
        return find(&candidates, wanted).cloned().map(Some).ok_or_else(|| {
            Error::operator(format!(
                "`{key}` in [grafana] is \"{wanted}\", but Grafana has no such {name} data source. It has {names}."
            ))
        });
    }
    match candidates.iter().find(|source| source.is_default).or_else(|| only(candidates.iter())) {
        None if !candidates.is_empty() => Err(Error::operator(format!(
            "Grafana has several {name} data sources and none is its default: {names}. Set `{key}` in [grafana] to one of them."
        ))),
        chosen => Ok(chosen.cloned()),
    }
}

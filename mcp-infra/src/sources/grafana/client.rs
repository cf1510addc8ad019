//! Asks Grafana, on a fixed list of read-only paths.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use mcp_common::{Error, Reply, Request, Result, Service, Setup, Upstream};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::datasource::{self, DataSource, Kind};

/// Loki's and Mimir's words, which Grafana's proxy passes on. They come with a 401, which is then no wrong password.
pub(in crate::sources) const MISSING_TENANT: (&str, &str) =
    ("no org id", "The tenant header is missing: add `headers = { X-Scope-OrgID = \"<tenant>\" }` to [{section}].");

static SERVICE: Service = Service {
    usual_variables: &[("url", "GRAFANA_URL"), ("token", "GRAFANA_SERVICE_ACCOUNT_TOKEN")],
    hints: &[MISSING_TENANT],
    ..Service::new("Grafana", "grafana")
};

const FRESH_FOR: Duration = Duration::from_secs(5);
/// Every proxied query needs the list of data sources, which seldom changes.
const SETTINGS_FRESH_FOR: Duration = Duration::from_mins(1);
/// Dashboards are kept as trees of JSON values, with a map for every small object.
const GROWTH_OF_JSON_TREE: usize = 15;

/// Each is a name or a uid.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Choices {
    prometheus_datasource: Option<String>,
    loki_datasource: Option<String>,
}

/// What Grafana tells its own web page, and so any role.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FrontendSettings {
    datasources: BTreeMap<String, DataSource>,
    default_datasource: Option<String>,
    pub namespace: Option<String>,
}

#[derive(Clone)]
pub(crate) struct Grafana {
    pub(super) upstream: Upstream,
    choices: Arc<Choices>,
}

impl Grafana {
    pub(crate) fn new(setup: &Setup) -> Result<Self> {
        let (upstream, choices) = setup.upstream_with(&SERVICE)?;
        Ok(Self { upstream, choices: Arc::new(choices) })
    }

    pub(crate) fn is_configured(&self) -> bool {
        self.upstream.is_configured()
    }

    pub(crate) fn base_url(&self) -> Result<&str> {
        self.upstream.base_url()
    }

    /// The whole reply of a read-only path, such as `["api", "search"]`.
    pub(in crate::sources) async fn get<T>(&self, path: &[&str], parameters: &[(&str, &str)]) -> Result<Arc<T>>
    where
        T: DeserializeOwned + Send + Sync + 'static,
    {
        let lifetime = match path {
            ["api", "datasources"] | ["api", "frontend", "settings"] => SETTINGS_FRESH_FOR,
            ["api", "search"]
            | ["api", "dashboards", "uid", _]
            | ["api", "library-elements", _]
            | ["apis", "dashboard.grafana.app", _, "namespaces", _, "dashboards", _]
            | ["api", "prometheus", "grafana", "api", "v1", "rules"]
            | ["api", "alertmanager", "grafana", "api", "v2", "alerts" | "silences"] => FRESH_FOR,
            _ => return Err(Error::internal(format!("{} is not a read-only path", path.join("/")))),
        };
        let request = parameters.iter().fold(Request::get(path), |request, (name, value)| request.query(name, value));
        self.upstream
            .fetch(request.cache_for(lifetime).growing(GROWTH_OF_JSON_TREE), |reply: &Reply| reply.json())
            .await
    }

    pub(super) async fn frontend_settings(&self) -> Result<Arc<FrontendSettings>> {
        self.get(&["api", "frontend", "settings"], &[]).await
    }

    pub(crate) async fn data_sources(&self) -> Result<Arc<Vec<DataSource>>> {
        match self.get(&["api", "datasources"], &[]).await {
            // A token that may query is not always allowed to list.
            Err(error) if error.status() == Some(403) => {
                let settings = self.frontend_settings().await?;
                let sources = settings.datasources.iter().map(|(name, source)| {
                    let mut source = source.clone();
                    source.name.clone_from(name);
                    source.is_default |= settings.default_datasource.as_ref() == Some(name);
                    source
                });
                Ok(Arc::new(sources.collect()))
            }
            listed => listed,
        }
    }

    /// The data source that stands in for a service with no `url` of its own, if Grafana has any of that kind.
    pub(crate) async fn usual_data_source(&self, kind: Kind) -> Result<Option<DataSource>> {
        let configured = match kind {
            Kind::Prometheus => &self.choices.prometheus_datasource,
            Kind::Loki => &self.choices.loki_datasource,
        };
        datasource::choose(&self.data_sources().await?, kind, configured.as_deref())
    }
}

//! Asks an Alertmanager, the standalone one or Grafana's, for its alerts and silences.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join;
use mcp_common::{Reply, Request, Result, Service, Setup, Upstream};
use serde::de::DeserializeOwned;

use super::wire::{WireAlert, WireSilence};
use crate::model::alerts::alert::{Alert, NAME, SilenceRow};
use crate::sources::grafana::client::{Grafana, MISSING_TENANT};
use crate::sources::prometheus::client::GROWTH_OF_LABELS;

static SERVICE: Service = Service {
    usual_variables: &[("url", "ALERTMANAGER_URL")],
    hints: &[MISSING_TENANT],
    ..Service::new("Alertmanager", "alertmanager")
};

const FRESH_FOR: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub(crate) enum Alertmanager {
    Standalone(Upstream),
    InGrafana(Grafana),
}

#[derive(Default)]
pub(crate) struct Received {
    pub alerts: Vec<Alert>,
    /// Those in force.
    pub silences: Vec<SilenceRow>,
    pub note: Option<String>,
}

impl Alertmanager {
    pub(crate) fn new(setup: &Setup) -> Result<Self> {
        Ok(Self::Standalone(setup.upstream(&SERVICE)?))
    }

    pub(crate) fn is_configured(&self) -> bool {
        match self {
            Self::Standalone(upstream) => upstream.is_configured(),
            Self::InGrafana(grafana) => grafana.is_configured(),
        }
    }

    pub(crate) async fn read(&self) -> Result<Received> {
        let (alerts, silences) = join(self.get::<WireAlert>("alerts"), self.get::<WireSilence>("silences")).await;
        let alerts = alerts?;
        let note = silences.as_ref().err().map(|error| format!("Who silenced what is not known: {error}"));
        let silences = silences.unwrap_or_default();
        let names = alerts.iter().filter_map(|alert| Some((alert.fingerprint.as_str(), alert.labels.get(NAME)?)));
        let (names, by_id) = (names.collect(), silences.iter().map(|silence| (silence.id.as_str(), silence)).collect());
        let in_force = silences.iter().filter(|silence| silence.status.state == "active");
        Ok(Received {
            alerts: alerts.iter().map(|alert| alert.read(&names, &by_id)).collect(),
            silences: in_force.map(|silence| silence.row(&alerts)).collect(),
            note,
        })
    }

    async fn get<T: DeserializeOwned + Send + Sync + 'static>(&self, list: &'static str) -> Result<Arc<Vec<T>>> {
        match self {
            Self::Standalone(upstream) => {
                let request = Request::get(["api", "v2", list]).cache_for(FRESH_FOR).growing(GROWTH_OF_LABELS);
                upstream.fetch(request, |reply: &Reply| reply.json()).await
            }
            Self::InGrafana(grafana) => grafana.get(&["api", "alertmanager", "grafana", "api", "v2", list], &[]).await,
        }
    }
}

//! The `grafana` toolset: dashboards, and the results of their panels.

mod answer;
mod panel;
mod tools;
mod variables;

use std::time::Duration;

use mcp_common::{Check, Result, Toolset, call, text};

use self::variables::load::Clients;
use crate::model::time::Window;
use crate::sources::Sources;
use crate::sources::grafana::client::Grafana;
use crate::sources::loki::client::Loki;

pub(super) const TOOLSET: &str = "grafana";

struct GrafanaTools {
    clients: Clients,
}

pub(super) fn toolset(sources: &Sources) -> Toolset {
    let (grafana, loki) = (sources.grafana.clone(), sources.loki.clone());
    let clients = Clients { grafana: grafana.clone(), prometheus: sources.prometheus.clone(), loki: loki.clone() };
    let toolset = Toolset::new(TOOLSET, GrafanaTools { clients }, [GrafanaTools::tools]);
    toolset.with_check("Grafana", grafana, check).with_check("Loki", loki, check_loki)
}

/// Not `/api/health`, which needs no login and so says nothing of the token.
async fn check(grafana: Grafana) -> Result<Check> {
    if !grafana.is_configured() {
        return Ok(Check::Skipped("not configured: set `url` in [grafana], or GRAFANA_URL".to_owned()));
    }
    let sources = text::count(grafana.data_sources().await?.len(), "data source");
    Ok(Check::Working(format!("{} has {sources}", grafana.base_url()?)))
}

async fn check_loki(loki: Loki) -> Result<Check> {
    if !loki.is_present().await? {
        return Ok(Check::Skipped("not configured: set `url` in [loki], or LOKI_URL".to_owned()));
    }
    let last_hour = Window::ending_at(call::now(), Duration::from_hours(1));
    let labels = text::count(loki.label_names(last_hour).await?.len(), "label");
    Ok(Check::Working(format!("{} has {labels} in the last hour", loki.describe().await?)))
}

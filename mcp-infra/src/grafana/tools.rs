//! The `grafana` toolset.

use mcp_common::{Check, Result, Setup, Toolset, text};
use rmcp::handler::server::tool::ToolRouter;

use super::Grafana;
use crate::loki::{self, Loki};

pub(crate) fn toolset(setup: &Setup) -> Result<Toolset> {
    let (grafana, loki) = (Grafana::new(setup)?, Loki::new(setup)?);
    let toolset = Toolset::new("grafana", (), ToolRouter::new());
    Ok(toolset.with_check("Grafana", grafana, check).with_check("Loki", loki, loki::check))
}

/// Not `/api/health`, which needs no login and so says nothing of the token.
async fn check(grafana: Grafana) -> Result<Check> {
    if !grafana.is_configured() {
        return Ok(Check::Skipped("not configured: set `url` in [grafana], or GRAFANA_URL".to_owned()));
    }
    let sources = text::count(grafana.data_sources().await?.len(), "data source");
    Ok(Check::Working(format!("{} has {sources}", grafana.base_url()?)))
}

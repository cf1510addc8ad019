//! The `prometheus` toolset: queries, metric names, anomalies and scrape targets.

mod anomalies;
mod explore;
mod exporters;
mod hosts;
mod query;
mod targets;

use std::sync::Arc;

use mcp_common::{Check, Result, Toolset, call};

use self::query::recent::RecentQueries;
use crate::model::metrics::evaluation::Evaluation;
use crate::sources::Sources;
use crate::sources::loki::client::Loki;
use crate::sources::prometheus::client::Prometheus;
use crate::sources::prometheus::targets::Targets;

pub(super) const TOOLSET: &str = "prometheus";
/// What the summary of a partial answer opens with.
const INCOMPLETE: &str = "Incomplete: the store answered only in part. ";

struct PrometheusTools {
    prometheus: Prometheus,
    loki: Loki,
    targets: Targets,
    recent: Arc<RecentQueries>,
}

pub(super) fn toolset(sources: &Sources) -> Toolset {
    let tools = PrometheusTools {
        prometheus: sources.prometheus.clone(),
        loki: sources.loki.clone(),
        targets: Targets::new(&sources.prometheus),
        recent: Arc::default(),
    };
    let groups = [
        PrometheusTools::query_tools,
        PrometheusTools::explore_tools,
        PrometheusTools::anomalies_tools,
        PrometheusTools::targets_tools,
    ];
    Toolset::new(TOOLSET, tools, groups).with_check("Prometheus", sources.prometheus.clone(), check)
}

async fn check(prometheus: Prometheus) -> Result<Check> {
    if !prometheus.is_present().await? {
        return Ok(Check::Skipped("not configured: set `url` in [prometheus], or PROMETHEUS_URL".to_owned()));
    }
    prometheus.query("vector(1)", Evaluation::At(call::now())).await?;
    Ok(Check::Working(format!("{} answers queries", prometheus.describe().await?)))
}

//! The `alerts` toolset: alerts from Alertmanager, Prometheus and Grafana, as one list.

mod answer;
mod findings;
mod inactive;
pub(super) mod load;
mod surveyor;
mod tools;

use mcp_common::{Check, Result, Toolset, text};

use self::load::Alerts;
use crate::sources::Sources;
use crate::sources::alertmanager::client::Alertmanager;

pub(super) const TOOLSET: &str = "alerts";

struct AlertTools {
    alerts: Alerts,
}

pub(super) fn toolset(sources: &Sources) -> Toolset {
    Toolset::new(TOOLSET, AlertTools { alerts: Alerts::new(sources) }, [AlertTools::tools]).with_check(
        "Alertmanager",
        sources.alertmanager.clone(),
        check,
    )
}

async fn check(alertmanager: Alertmanager) -> Result<Check> {
    if !alertmanager.is_configured() {
        return Ok(Check::Skipped("not configured: set `url` in [alertmanager], or ALERTMANAGER_URL".to_owned()));
    }
    Ok(Check::Working(format!("holds {}", text::count(alertmanager.read().await?.alerts.len(), "alert"))))
}

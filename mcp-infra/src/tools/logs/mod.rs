//! The `logs` toolset: logs from Docker, Kubernetes, the journal and Loki, folded into patterns.

mod answer;
mod load;
mod summary;
mod systemd;
mod tools;

use mcp_common::{Check, Result, Toolset, text};

use self::systemd::surveyor::{NOT_RUNNING, SWITCHED_OFF};
use crate::sources::Sources;
use crate::sources::docker::finder::Docker;
use crate::sources::kubernetes::finder::Kubernetes;
use crate::sources::loki::client::Loki;
use crate::sources::systemd::client::Systemd;
use crate::sources::systemd::{journal, units};

pub(super) const TOOLSET: &str = "logs";

struct LogTools {
    docker: Docker,
    systemd: Systemd,
    kubernetes: Kubernetes,
    loki: Loki,
}

pub(super) fn toolset(sources: &Sources) -> Toolset {
    let tools = LogTools {
        docker: sources.docker.clone(),
        systemd: sources.systemd.clone(),
        kubernetes: sources.kubernetes.clone(),
        loki: sources.loki.clone(),
    };
    Toolset::new(TOOLSET, tools, LogTools::tool_router()).with_check("systemd", sources.systemd.clone(), check)
}

async fn check(systemd: Systemd) -> Result<Check> {
    if !systemd.is_enabled {
        return Ok(Check::Skipped(SWITCHED_OFF.to_owned()));
    }
    let Some(units) = units::troubled().await? else { return Ok(Check::Skipped(NOT_RUNNING.to_owned())) };
    journal::require_access().await?;
    let failed = units.iter().filter(|unit| unit.has_failed).count();
    Ok(Check::Working(format!("{}, and the journal can be read", text::count(failed, "failed unit"))))
}

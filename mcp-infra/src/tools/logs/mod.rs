//! The `logs` toolset: logs from Docker, Kubernetes, the journal and Loki, folded into patterns.

mod answer;
mod load;
mod summary;
mod systemd;
mod tools;
mod writers;

use mcp_common::{Check, Result, Toolset, text};

use self::systemd::surveyor::{NOT_RUNNING, SWITCHED_OFF};
use crate::sources::Sources;
use crate::sources::engines::Engines;
use crate::sources::estate::{Estate, Member};
use crate::sources::kubernetes::finder::Kubernetes;
use crate::sources::loki::client::Loki;
use crate::sources::systemd::client::Systemd;
use crate::sources::systemd::{journal, units};

pub(super) const TOOLSET: &str = "logs";

struct LogTools {
    engines: Engines,
    estate: Estate,
    systemd: Systemd,
    kubernetes: Kubernetes,
    loki: Loki,
}

pub(super) fn toolset(sources: &Sources) -> Toolset {
    let tools = LogTools {
        engines: sources.engines.clone(),
        estate: sources.estate.clone(),
        systemd: sources.systemd.clone(),
        kubernetes: sources.kubernetes.clone(),
        loki: sources.loki.clone(),
    };
    let toolset = Toolset::new(TOOLSET, tools, [LogTools::tools]).with_check("systemd", sources.systemd.clone(), check);
    sources.estate.members().iter().filter_map(Member::ssh).fold(toolset, |toolset, ssh| {
        toolset.with_check(format!("systemd on {}", ssh.name()), Systemd::over(ssh.clone()), check)
    })
}

async fn check(systemd: Systemd) -> Result<Check> {
    if !systemd.is_enabled {
        return Ok(Check::Skipped(SWITCHED_OFF.to_owned()));
    }
    let Some(units) = units::troubled(&systemd).await? else { return Ok(Check::Skipped(NOT_RUNNING.to_owned())) };
    journal::require_access(&systemd).await?;
    let failed = units.iter().filter(|unit| unit.has_failed).count();
    Ok(Check::Working(format!("{}, and the journal can be read", text::count(failed, "failed unit"))))
}

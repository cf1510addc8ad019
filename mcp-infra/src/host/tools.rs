//! The `host` toolset.

use std::sync::Arc;

use mcp_common::{Answer, Check, Error, Json, Result, Setup, Toolset, text};
use rmcp::{tool, tool_router};

use super::local::LocalHost;
use super::report::{self, Health};
use super::summary::summary;
use crate::machine::HostSettings;
use crate::thresholds::Thresholds;

#[derive(Clone)]
struct HostTools {
    /// Or the error that says how to switch it on.
    local: Result<Arc<LocalHost>>,
}

pub(crate) fn toolset(setup: &Setup) -> Result<Toolset> {
    let local = if HostSettings::new(setup)?.enabled {
        Ok(Arc::default())
    } else {
        let file = setup.config_file();
        Err(Error::operator(format!(
            "Reading this machine is switched off. Set `enabled = true` in the [host] section of {file}."
        )))
    };
    let tools = HostTools { local };
    Ok(Toolset::new("host", tools.clone(), HostTools::tool_router()).with_check("This machine", tools, check))
}

async fn check(tools: HostTools) -> Result<Check> {
    let Ok(local) = tools.local else {
        return Ok(Check::Skipped("switched off in [host]".to_owned()));
    };
    let host = local.snapshot().await?;
    let (disks, processes) = (text::count(host.disks.len(), "file system"), host.processes.len());
    Ok(Check::Working(format!("{}: read {disks} and {processes} processes", host.name)))
}

#[tool_router]
impl HostTools {
    /// How the machine that this server runs on is doing right now: CPU, load, memory, swap, pressure,
    /// disk space and inodes, network rates, uptime and top processes, with what needs attention first.
    /// Use it for "why is this machine slow?" or "is the disk full?".
    #[tool]
    async fn get_server_health(&self) -> Result<Json<Health>> {
        let host = self.local.clone()?.snapshot().await?;
        Ok(Answer::new(summary(&host, &Thresholds::default()), Health::of(&host)).notes(report::notes(&host)))
    }
}

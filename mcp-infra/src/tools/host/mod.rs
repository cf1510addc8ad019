//! The `host` toolset: a machine's health and processes.

mod health;
mod processes;
pub(super) mod surveyor;

use mcp_common::{Check, Result, Toolset};

use crate::model::thresholds::Thresholds;
use crate::sources::Sources;
use crate::sources::engines::Engines;
use crate::sources::estate::{Estate, Way};
use crate::sources::machine::local::ThisMachine;
use crate::sources::machine::remote;
use crate::sources::node_exporter::client::NodeExporters;
use crate::sources::node_exporter::direct::Exporter;
use crate::sources::ssh::client::Ssh;

pub(super) const TOOLSET: &str = "host";

struct HostTools {
    machine: ThisMachine,
    node_exporters: NodeExporters,
    estate: Estate,
    engines: Engines,
    thresholds: Thresholds,
}

pub(super) fn toolset(sources: &Sources) -> Toolset {
    let tools = HostTools {
        machine: sources.machine.clone(),
        node_exporters: NodeExporters::new(&sources.prometheus),
        estate: sources.estate.clone(),
        engines: sources.engines.clone(),
        thresholds: sources.thresholds,
    };
    let toolset = Toolset::new(TOOLSET, tools, [HostTools::health_tools, HostTools::processes_tools]);
    let toolset = toolset.with_check("This machine", sources.machine.clone(), check);
    sources.estate.members().iter().fold(toolset, |toolset, member| match &member.way {
        Way::Ssh(ssh, _) => toolset.with_check(format!("{} over ssh", member.name), ssh.clone(), check_over_ssh),
        Way::Exporter(exporter) => toolset.with_check(exporter.name(), exporter.clone(), check_exporter),
        Way::Engine(_) => toolset,
    })
}

async fn check_over_ssh(ssh: Ssh) -> Result<Check> {
    let hostname = remote::introduction(&ssh).await?.marks.hostname.unwrap_or_default();
    let host = remote::snapshot(&ssh).await?;
    Ok(Check::Working(format!("{hostname}: read {} and {} processes", host.count_disks(), host.processes.len())))
}

async fn check_exporter(exporter: Exporter) -> Result<Check> {
    let (host, marks) = exporter.snapshot().await?;
    Ok(Check::Working(format!("{}: read {}", marks.hostname.as_ref().unwrap_or(&host.name), host.count_disks())))
}

async fn check(machine: ThisMachine) -> Result<Check> {
    let Ok(local) = machine.allowed() else {
        return Ok(Check::Skipped("switched off in [host]".to_owned()));
    };
    let host = local.snapshot().await?;
    let (disks, processes) = (host.count_disks(), host.processes.len());
    Ok(Check::Working(format!("{}: read {disks} and {processes} processes", host.name)))
}

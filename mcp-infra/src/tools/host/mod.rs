//! The `host` toolset: a machine's health and processes.

mod health;
mod processes;
mod surveyor;

use mcp_common::{Check, Result, Toolset};

use crate::model::thresholds::Thresholds;
use crate::sources::Sources;
use crate::sources::docker::finder::Docker;
use crate::sources::machine::local::ThisMachine;
use crate::sources::node_exporter::client::NodeExporters;

pub(super) const TOOLSET: &str = "host";

struct HostTools {
    machine: ThisMachine,
    node_exporters: NodeExporters,
    docker: Docker,
    thresholds: Thresholds,
}

pub(super) fn toolset(sources: &Sources) -> Toolset {
    let tools = HostTools {
        machine: sources.machine.clone(),
        node_exporters: NodeExporters::new(&sources.prometheus),
        docker: sources.docker.clone(),
        thresholds: sources.thresholds,
    };
    Toolset::new(TOOLSET, tools, HostTools::health_router() + HostTools::processes_router()).with_check(
        "This machine",
        sources.machine.clone(),
        check,
    )
}

async fn check(machine: ThisMachine) -> Result<Check> {
    let Ok(local) = machine.allowed() else {
        return Ok(Check::Skipped("switched off in [host]".to_owned()));
    };
    let host = local.snapshot().await?;
    let (disks, processes) = (host.count_disks(), host.processes.len());
    Ok(Check::Working(format!("{}: read {disks} and {processes} processes", host.name)))
}

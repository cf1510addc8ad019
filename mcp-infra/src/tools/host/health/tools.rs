//! `get_server_health`.

use std::time::Duration;

use mcp_common::{Answer, Error, Json, Result, call};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{self, Health, ServerHealth};
use super::summary::summary;
use crate::model::host::snapshot::Snapshot;
use crate::sources::docker::disk::DiskUsage;
use crate::sources::machine::{self, local};
use crate::tools::host::HostTools;

#[derive(Deserialize, JsonSchema)]
struct GetServerHealth {
    /// A host in Prometheus, by name, instance or address. Default: the machine that this server runs on.
    host: Option<String>,
    /// Adds what Docker's images, volumes and build cache take on this machine, and could give back.
    #[serde(default)]
    detail: bool,
}

#[tool_router(router = health_router, vis = "pub(in crate::tools::host)")]
impl HostTools {
    /// How one host is doing right now: CPU, load, memory, swap, pressure, disk space and inodes, days until each disk
    /// is full, pools, SMART, temperatures, network rates, uptime and top processes, with what needs attention first.
    /// Use it for "why is it slow?" or "when will the disk be full?". Example: host="web-1".
    #[tool]
    async fn get_server_health(
        &self,
        Parameters(arguments): Parameters<GetServerHealth>,
    ) -> Result<Json<ServerHealth>> {
        let remote = arguments.host.as_deref().map(str::trim).filter(|typed| !self.is_this_machine(typed));
        let (host, docker) = match remote {
            Some(typed) => (self.remote_snapshot(typed).await?, None),
            None if arguments.detail => {
                let (host, docker) = tokio::join!(self.local_snapshot(), self.docker_usage());
                (host?, Some(docker))
            }
            None => (self.local_snapshot().await?, None),
        };
        let mut notes = answer::notes(&host);
        if !host.disks.iter().any(|disk| disk.growth.is_known()) {
            notes.push("`days_until_full` needs over an hour of this host's history in Prometheus.".to_owned());
        }
        if arguments.detail && remote.is_some() {
            notes.push("Docker's disk usage is known only for the machine that this server runs on.".to_owned());
        }
        let docker = docker.and_then(|usage| usage.map_err(|why| notes.push(why)).ok());
        let total = docker.as_ref().map(|usage| format!(" {}", usage.total)).unwrap_or_default();
        let summary = summary(&host, &self.thresholds) + &total;
        Ok(Answer::new(summary, ServerHealth { health: Health::of(&host), docker }).notes(notes))
    }
}

impl HostTools {
    fn is_this_machine(&self, typed: &str) -> bool {
        let name = machine::name();
        let names = [name.as_str(), "localhost", "127.0.0.1", "::1"];
        typed.is_empty()
            || (self.machine.allowed().is_ok() && names.iter().any(|name| name.eq_ignore_ascii_case(typed)))
    }

    /// Or the note that says why not. A slow engine must not cost the rest of the answer.
    async fn docker_usage(&self) -> Result<DiskUsage, String> {
        match tokio::time::timeout(call::time_left().mul_f64(0.8), self.docker.disk_usage()).await {
            Ok(Ok(Some(usage))) => Ok(usage),
            Ok(Ok(None)) => Err(format!("Docker was not asked: {}.", self.docker.why_absent())),
            Ok(Err(error)) => Err(format!("Docker's disk usage could not be read. {error}")),
            Err(_) => Err("Docker took too long to add up its disk usage.".to_owned()),
        }
    }

    async fn remote_snapshot(&self, typed: &str) -> Result<Snapshot> {
        self.node_exporters.snapshot_of(typed, call::now(), &self.thresholds).await.map_err(|error| {
            if self.node_exporters.is_configured() || self.machine.allowed().is_err() {
                return error;
            }
            Error::operator(format!(
                "This machine is {}, and other hosts are read from Prometheus. {error}",
                machine::name()
            ))
        })
    }

    async fn local_snapshot(&self) -> Result<Snapshot> {
        let local =
            self.machine.allowed().map_err(|off| Error::operator(format!("{off} Or name a node_exporter `host`.")))?;
        let (name, time_limit) = (machine::name(), Duration::from_secs_f64(self.thresholds.source_timeout_seconds));
        let recorded = tokio::time::timeout(
            time_limit,
            self.node_exporters.snapshot_by_nodename(&name, call::now(), &self.thresholds),
        );
        let (host, recorded) = tokio::join!(local.snapshot(), recorded);
        let mut host = host?;
        let kills = local::oom_kills_since_boot().await.filter(|count| *count > 0);
        host.caveats.extend(kills.map(|count| answer::kills_since_boot_note(&host, count)));
        match recorded {
            Ok(Ok(Some(recorded))) => host.add_history(recorded),
            Ok(Ok(None)) => {}
            Ok(Err(error)) => host.caveats.push(format!("Its history could not be read. {error}")),
            Err(_) => host.caveats.push("Its history could not be read: Prometheus was too slow.".to_owned()),
        }
        Ok(host)
    }
}

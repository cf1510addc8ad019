//! `get_server_health`.

use futures_util::future::{OptionFuture, join};
use mcp_common::{Answer, Json, Result, Tool, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{self, Health, ServerHealth};
use super::summary::findings;
use crate::model::host::snapshot::Snapshot;
use crate::tools::host::HostTools;

#[derive(Deserialize, JsonSchema)]
struct GetServerHealth {
    /// A configured machine, or a host in Prometheus. Default: this one.
    host: Option<String>,
    /// Adds what Docker takes on disk, and its largest images, volumes and logs.
    #[serde(default)]
    detail: bool,
}

impl HostTools {
    pub(in crate::tools::host) fn health_tools() -> Vec<Tool<Self>> {
        tools![get_server_health]
    }

    /// How one host is doing now, with what needs attention first: CPU, load, memory, swap, pressure, disks and days
    /// until full, pools, SMART, temperatures, network, uptime, top processes. For "why is it slow?" or "when will the
    /// disk be full?". Example: host="web-1".
    #[tool]
    async fn get_server_health(
        &self,
        Parameters(arguments): Parameters<GetServerHealth>,
    ) -> Result<Json<ServerHealth>> {
        let typed = arguments.host.as_deref();
        let docker = OptionFuture::from(arguments.detail.then(|| self.docker_usage(typed)));
        let (host, docker) = join(Box::pin(self.snapshot_of(typed)), Box::pin(docker)).await;
        let (host, docker) = match (host, docker) {
            (Ok(host), docker) => (host, docker),
            (Err(error), Some(Ok((name, usage)))) => {
                let summary = format!("{} The CPU, memory and disks of {name} were not read.", usage.total);
                let notes: Vec<_> = [error.to_string()].into_iter().chain(usage.note.clone()).collect();
                let health = Health::of(&Snapshot { name, ..Snapshot::default() });
                return Ok(Answer::new(summary, ServerHealth { health, docker: Some(usage) }).notes(notes));
            }
            (Err(error), _) => return Err(error),
        };
        let mut notes = answer::notes(&host);
        if !host.disks.iter().any(|disk| disk.growth.is_known()) {
            notes.push("`days_until_full` needs over an hour of this host's history in Prometheus.".to_owned());
        }
        let docker = docker.and_then(|usage| usage.map_err(|why| notes.push(why)).ok()).map(|(name, usage)| {
            notes.extend(
                (typed.is_none() && name != host.name).then(|| format!("Docker's figures are those of {name}.")),
            );
            usage
        });
        notes.extend(docker.as_ref().and_then(|usage| usage.note.clone()));
        notes.extend(
            arguments.detail.then(|| "Only Docker's use of the disk is measured, and no other folder.".to_owned()),
        );
        let findings = findings(&host, &self.thresholds, docker.as_ref().map(|usage| usage.total.as_str()));
        Ok(Answer::told(findings, ServerHealth { health: Health::of(&host), docker }).notes(notes))
    }
}

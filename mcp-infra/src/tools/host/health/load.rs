//! Reads the machine that `get_server_health` is asked about, by the best way that there is to it.

use mcp_common::{Error, Result, call};

use super::answer::kills_since_boot_note;
use crate::model::host::snapshot::Snapshot;
use crate::model::survey::within;
use crate::sources::docker::disk::DiskUsage;
use crate::sources::docker::log_size::Access;
use crate::sources::estate::{Chosen, Member, Way};
use crate::sources::machine::{self, remote};
use crate::sources::ssh::client::Ssh;
use crate::tools::host::HostTools;

impl HostTools {
    pub(super) async fn snapshot_of(&self, host: Option<&str>) -> Result<Snapshot> {
        let typed = host.unwrap_or_default().trim();
        let mut snapshot = match (self.estate.choose(host)?, self.machine.allowed()) {
            (Chosen::ThisMachine, Ok(local)) => self.with_history(local.snapshot(), Some(&machine::name())).await?,
            (Chosen::ThisMachine, Err(off)) if typed.is_empty() || !self.node_exporters.is_configured() => {
                return Err(Error::operator(format!("{off} Or name another `host`.")));
            }
            (Chosen::Listed(members), _) => self.listed(&members).await?,
            _ => self.recorded(typed).await.map_err(|error| match error {
                _ if !self.node_exporters.is_configured() => Error::caller(format!(
                    "{} Any other hosts are read from Prometheus. {error}",
                    self.estate.unknown(typed)
                )),
                Error::Caller(said) if !self.estate.members().is_empty() => {
                    Error::caller(format!("{said} {}", self.estate.unknown(typed)))
                }
                other => other,
            })?,
        };
        let kills = snapshot.oom_kills_since_boot.filter(|count| *count > 0);
        snapshot.caveats.extend(kills.map(|count| kills_since_boot_note(&snapshot, count)));
        Ok(snapshot)
    }

    /// Over ssh, else from its exporter. Of a machine that is listed only for its engine, Prometheus may know.
    async fn listed(&self, members: &[&Member]) -> Result<Snapshot> {
        let mut failure: Option<Error> = None;
        for member in members {
            let outcome = match &member.way {
                Way::Ssh(ssh, _) => self.over_ssh(ssh).await,
                Way::Exporter(exporter) => within(self.thresholds.source_timeout(), &exporter.name(), exporter.snapshot()).await.map(|(host, _)| host),
                Way::Engine(_) => self.recorded(&member.name).await.map_err(|_| {
                    Error::operator(format!(
                        "Only the Docker engine of {} is configured. For its figures, add it to `ssh` or `node_exporters` in [machines].",
                        member.name
                    ))
                }),
            };
            match outcome {
                Ok(mut host) => {
                    host.caveats.extend(failure.map(|error| error.to_string()));
                    return Ok(host);
                }
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        Err(failure.unwrap_or_else(|| Error::internal("a machine has no entry")))
    }

    async fn over_ssh(&self, ssh: &Ssh) -> Result<Snapshot> {
        let marks = remote::introduction(ssh).await?.marks;
        self.with_history(remote::snapshot(ssh), marks.telling_hostname()).await
    }

    async fn recorded(&self, typed: &str) -> Result<Snapshot> {
        self.node_exporters.snapshot_of(typed, call::now(), &self.thresholds).await
    }

    async fn with_history(
        &self,
        present: impl Future<Output = Result<Snapshot>>,
        hostname: Option<&str>,
    ) -> Result<Snapshot> {
        let recorded = tokio::time::timeout(self.thresholds.source_timeout(), async {
            let Some(hostname) = hostname else { return Ok(None) };
            self.node_exporters.snapshot_by_nodename(hostname, call::now(), &self.thresholds).await
        });
        let (host, recorded) = tokio::join!(present, recorded);
        let mut host = host?;
        match recorded {
            Ok(Ok(Some(recorded))) => host.add_history(recorded),
            Ok(Ok(None)) => {}
            Ok(Err(error)) => host.caveats.push(format!("Its history could not be read. {error}")),
            Err(_) => host.caveats.push("Its history could not be read: Prometheus was too slow.".to_owned()),
        }
        Ok(host)
    }

    /// With its machine's name; or the note that says why not. A slow engine must not cost the rest of the answer.
    pub(super) async fn docker_usage(&self, host: Option<&str>) -> Result<(String, DiskUsage), String> {
        let docker = self.engines.choose(host).ok().and_then(|engines| engines.into_iter().next());
        let docker = docker.ok_or("Docker's disk usage is known only for a machine whose engine is configured.")?;
        let access = match docker.ssh() {
            Some(ssh) => Access::Over(ssh),
            None if docker.is_here() && self.machine.allowed().is_ok() => Access::Direct,
            None => Access::None,
        };
        let usage = async {
            let Some(engine) = docker.engine_if_present().await? else { return Ok(None) };
            Ok::<_, Error>(Some((engine.host(), engine.disk_usage(access).await?)))
        };
        match tokio::time::timeout(call::time_left().mul_f64(0.8), usage).await {
            Ok(Ok(Some(usage))) => Ok(usage),
            Ok(Ok(None)) => Err(format!("Docker was not asked: {}.", docker.why_absent())),
            Ok(Err(error)) => Err(format!("Docker's disk usage could not be read. {error}")),
            Err(_) => Err("Docker took too long to add up its disk usage.".to_owned()),
        }
    }
}

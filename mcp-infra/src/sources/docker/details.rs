//! A container as the engine describes it.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, de};

use super::container::State;

const DEFAULT_CPU_PERIOD: u64 = 100_000;
const ENGINE_SOCKETS: [&str; 3] = ["docker.sock", "podman.sock", "docker_engine"];
/// The folders in which an engine's socket usually is.
const SOCKET_FOLDERS: [&str; 4] = ["", "/run", "/var/run", "/run/podman"];

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Details {
    pub created: Timestamp,
    /// By the restart policy, since it was last started by hand.
    pub restart_count: u32,
    #[serde(deserialize_with = "whole_run")]
    pub state: Run,
    pub config: Config,
    pub host_config: HostConfig,
    #[serde(default, deserialize_with = "or_default")]
    pub mounts: Vec<Mount>,
    #[serde(default, deserialize_with = "or_default")]
    pub network_settings: NetworkSettings,
    /// On the engine's machine. Most log drivers have none.
    #[serde(default, deserialize_with = "or_default")]
    pub log_path: String,
}

impl Details {
    /// Whether a run is going on.
    pub(crate) fn is_up(&self) -> bool {
        matches!(self.state.status, State::Running | State::Paused)
    }

    pub(crate) fn has_restart_policy(&self) -> bool {
        !["", "no", "never"].contains(&self.host_config.restart_policy.name.as_str())
    }

    /// Whether its policy calls for a restart after its last exit.
    pub(crate) fn is_due_a_restart(&self) -> bool {
        let RestartPolicy { name, maximum_retry_count: most } = &self.host_config.restart_policy;
        match name.as_str() {
            "always" | "unless-stopped" => true,
            "on-failure" => self.state.exit_code != 0 && (*most == 0 || self.restart_count < *most),
            _ => false,
        }
    }

    /// "no", "always" or "on-failure:3".
    pub(crate) fn restart_policy(&self) -> String {
        match (self.host_config.restart_policy.name.as_str(), self.host_config.restart_policy.maximum_retry_count) {
            ("", _) => "no".to_owned(),
            (name, 0) => name.to_owned(),
            (name, most) => format!("{name}:{most}"),
        }
    }

    /// That is as good as root on the machine, even when the mount is read-only.
    pub(crate) fn mounts_engine_socket(&self) -> bool {
        self.mounts.iter().any(|mount| {
            let is_socket = |path: &String| ENGINE_SOCKETS.iter().any(|name| path.ends_with(name));
            let is_its_folder = mount.kind == "bind" && SOCKET_FOLDERS.contains(&mount.source.trim_end_matches('/'));
            is_its_folder || [&mount.source, &mount.destination].into_iter().any(is_socket)
        })
    }

    /// In cores.
    pub(crate) fn cpu_limit(&self) -> Option<f64> {
        let limits = &self.host_config;
        let period = if limits.cpu_period == 0 { DEFAULT_CPU_PERIOD } else { limits.cpu_period };
        [limits.nano_cpus as f64 / 1e9, limits.cpu_quota as f64 / period as f64].into_iter().find(|cores| *cores > 0.0)
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct Run {
    pub status: State,
    #[serde(rename = "OOMKilled")]
    pub oom_killed: bool,
    /// Reset to 0 by a start.
    pub exit_code: i64,
    /// Why it could not be started.
    pub error: String,
    #[serde(deserialize_with = "unless_never")]
    pub started_at: Option<Timestamp>,
    #[serde(deserialize_with = "unless_never")]
    pub finished_at: Option<Timestamp>,
    pub health: Option<Health>,
    /// Only Podman's own API tells.
    pub stopped_by_user: Option<bool>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Health {
    pub status: String,
    #[serde(default)]
    pub failing_streak: u32,
    #[serde(default, deserialize_with = "or_default")]
    pub log: Vec<Probe>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct Probe {
    #[serde(deserialize_with = "unless_never")]
    pub start: Option<Timestamp>,
    pub exit_code: i64,
    pub output: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct Config {
    pub tty: bool,
    /// Empty for root.
    pub user: String,
    #[serde(rename = "Env", deserialize_with = "names_only")]
    pub variable_names: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct HostConfig {
    pub memory: u64,
    pub nano_cpus: u64,
    pub cpu_quota: i64,
    pub cpu_period: u64,
    pub pids_limit: Option<i64>,
    pub restart_policy: RestartPolicy,
    pub log_config: LogConfig,
    pub privileged: bool,
    #[serde(deserialize_with = "or_default")]
    pub cap_add: Vec<String>,
    #[serde(deserialize_with = "or_default")]
    pub cap_drop: Vec<String>,
    /// A network's name, "host", "none", or "container:ID".
    pub network_mode: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct NetworkSettings {
    #[serde(deserialize_with = "or_default")]
    pub networks: BTreeMap<String, Attachment>,
}

/// A container that is not running has no addresses.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Attachment {
    #[serde(rename = "IPAddress")]
    pub ipv4: String,
    #[serde(rename = "GlobalIPv6Address")]
    pub ipv6: String,
    #[serde(rename = "Aliases", deserialize_with = "or_default")]
    pub aliases: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct RestartPolicy {
    pub name: String,
    pub maximum_retry_count: u32,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct LogConfig {
    #[serde(rename = "Type")]
    pub driver: String,
    #[serde(rename = "Config", deserialize_with = "or_default")]
    pub options: LogOptions,
}

/// The others can hold a log service's token, and are dropped.
#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct LogOptions {
    #[serde(rename = "max-file")]
    pub most_files: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct Mount {
    #[serde(rename = "Type")]
    pub kind: String,
    /// Of a volume.
    pub name: Option<String>,
    pub source: String,
    pub destination: String,
    #[serde(rename = "RW")]
    pub writable: bool,
}

/// Go writes an empty list or map as null.
pub(crate) fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(from: D) -> Result<T, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or_default())
}

/// Without these fields a crash would pass for a clean exit.
fn whole_run<'de, D: Deserializer<'de>>(from: D) -> Result<Run, D::Error> {
    let fields = serde_json::Map::deserialize(from)?;
    let run = Run::deserialize(&fields).map_err(de::Error::custom)?;
    let needed = if run.status == State::Exited { "ExitCode" } else { "Status" };
    if fields.contains_key(needed) { Ok(run) } else { Err(de::Error::missing_field(needed)) }
}

/// "Never" is the year 1.
pub(super) fn unless_never<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Timestamp>, D::Error> {
    let text: String = or_default(from)?;
    Ok(text.parse().ok().filter(|time| *time > Timestamp::UNIX_EPOCH))
}

/// The values are dropped here, so that nothing further on can show one.
fn names_only<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let variables: Vec<String> = or_default(from)?;
    Ok(variables.iter().filter_map(|variable| variable.split('=').next()).map(str::to_owned).collect())
}

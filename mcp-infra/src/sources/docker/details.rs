//! A container as the engine describes it.

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, de};

use super::container::State;

const DEFAULT_CPU_PERIOD: u64 = 100_000;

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

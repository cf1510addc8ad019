//! A container as the engine lists it and as it describes it, and finding one by name.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use mcp_common::text::some_of;
use mcp_common::{Error, Result, text};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};

const SHORTEST_ID: usize = 4;
const MOST_CANDIDATES: usize = 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum State {
    Created,
    Running,
    Paused,
    Restarting,
    Removing,
    /// Podman says "stopped" until it has cleaned up.
    #[serde(alias = "stopped")]
    Exited,
    Dead,
    #[default]
    #[serde(other)]
    Unknown,
}

impl State {
    pub(crate) fn is_active(self) -> bool {
        matches!(self, Self::Running | Self::Paused | Self::Restarting)
    }

    pub(super) fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Container {
    pub id: String,
    #[serde(default, deserialize_with = "or_default")]
    names: Vec<String>,
    pub image: String,
    pub state: State,
    #[serde(default, deserialize_with = "or_default")]
    labels: BTreeMap<String, String>,
    #[serde(default, deserialize_with = "or_default")]
    ports: Vec<Port>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
struct Port {
    #[serde(rename = "PrivatePort")]
    private: u16,
    #[serde(rename = "PublicPort", default)]
    public: u16,
    #[serde(rename = "Type")]
    protocol: String,
    #[serde(rename = "IP", default)]
    address: String,
}

impl Container {
    pub(crate) fn name(&self) -> &str {
        // A link adds a name such as "/web/db".
        let mut names = self.names.iter().map(|name| name.trim_start_matches('/'));
        names.find(|name| !name.contains('/')).unwrap_or(&self.id)
    }

    pub(crate) fn project(&self) -> Option<&str> {
        self.labels.get("com.docker.compose.project").map(String::as_str)
    }

    fn service(&self) -> Option<&str> {
        self.labels.get("com.docker.compose.service").map(String::as_str)
    }

    /// "127.0.0.1:8080->80/tcp", with "*" for every address of both IP versions.
    pub(super) fn published_ports(&self) -> Vec<String> {
        let published: BTreeSet<&Port> = self.ports.iter().filter(|port| port.public != 0).collect();
        let describe = |port: &Port| {
            let address = match port.address.as_str() {
                "" | "0.0.0.0" | "::" => "*".to_owned(),
                address if address.contains(':') => format!("[{address}]"),
                address => address.to_owned(),
            };
            format!("{address}:{}->{}/{}", port.public, port.private, port.protocol)
        };
        let mut seen = BTreeSet::new();
        published.into_iter().map(describe).filter(|port| seen.insert(port.clone())).collect()
    }

    /// Whether `typed` is a part of its name, image or project, or the start of its id.
    pub(super) fn matches(&self, typed: &str) -> bool {
        let has = |text: &str| loosely(text).contains(&loosely(typed));
        has(self.name()) || has(&self.image) || self.project().is_some_and(has) || self.has_id(typed)
    }

    fn has_id(&self, typed: &str) -> bool {
        typed.len() >= SHORTEST_ID && self.id.starts_with(&typed.to_ascii_lowercase())
    }
}

/// Without case, and with one separator: Compose has used both "_" and "-".
fn loosely(name: &str) -> String {
    name.trim().trim_start_matches('/').to_lowercase().replace(['_', ' '], "-")
}

pub(super) fn find<'a>(containers: &'a [Container], typed: &str) -> Result<&'a Container> {
    let (typed, loose) = (typed.trim().trim_start_matches('/'), loosely(typed));
    let ways: [&dyn Fn(&Container) -> bool; 5] = [
        &|container| container.name() == typed,
        &|container| loosely(container.name()) == loose,
        &|container| container.service().is_some_and(|service| loosely(service) == loose),
        &|container| container.has_id(typed),
        &|container| !loose.is_empty() && loosely(container.name()).contains(&loose),
    ];
    for way in ways {
        match containers.iter().filter(|container| way(container)).collect::<Vec<_>>().as_slice() {
            [] => {}
            [only] => return Ok(only),
            several => {
                let names = some_of(several.iter().map(|container| container.name()), MOST_CANDIDATES);
                return Err(Error::caller(format!("\"{typed}\" could be several containers: {names}. Name one.")));
            }
        }
    }
    Err(unknown("container", typed, containers.iter().map(Container::name).collect()))
}

pub(super) fn of_project(containers: &[Container], typed: &str) -> Result<Vec<Container>> {
    let projects: BTreeSet<&str> = containers.iter().filter_map(Container::project).collect();
    let project = projects.get(typed).or_else(|| projects.iter().find(|project| loosely(project) == loosely(typed)));
    let project = *project.ok_or_else(|| unknown("Compose project", typed, projects.iter().copied().collect()))?;
    Ok(containers.iter().filter(|container| container.project() == Some(project)).cloned().collect())
}

pub(super) fn removed(name: &str) -> Error {
    Error::caller(format!("The container {name} has just been removed."))
}

fn unknown(kind: &str, typed: &str, known: Vec<&str>) -> Error {
    let near = text::near_misses(typed, known.iter().copied());
    let hint = match (near.is_empty(), known.is_empty()) {
        (false, _) => format!("Did you mean {}?", near.join(" or ")),
        (true, false) => format!("It has {}.", some_of(known, MOST_CANDIDATES)),
        (true, true) => "It has none at all.".to_owned(),
    };
    Error::caller(format!("Docker has no {kind} \"{}\". {hint}", text::truncate(typed, 80)))
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Details {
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
    pub(super) fn is_up(&self) -> bool {
        matches!(self.state.status, State::Running | State::Paused)
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Run {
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
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Health {
    pub status: String,
    #[serde(default)]
    pub failing_streak: u32,
    #[serde(default, deserialize_with = "or_default")]
    pub log: Vec<Probe>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Probe {
    #[serde(deserialize_with = "unless_never")]
    pub start: Option<Timestamp>,
    pub exit_code: i64,
    pub output: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Config {
    pub tty: bool,
    #[serde(rename = "Env", deserialize_with = "names_only")]
    pub variable_names: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct HostConfig {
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
pub(super) struct RestartPolicy {
    pub name: String,
    pub maximum_retry_count: u32,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct LogConfig {
    #[serde(rename = "Type")]
    pub driver: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Mount {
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
pub(super) fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(from: D) -> Result<T, D::Error> {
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

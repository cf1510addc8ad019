//! A container as the engine lists it, and finding one by name.

use std::collections::{BTreeMap, BTreeSet};

use mcp_common::text::{self, some_of};
use mcp_common::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::details::or_default;

const SHORTEST_ID: usize = 4;
const MOST_CANDIDATES: usize = 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum State {
    #[serde(alias = "initialized")]
    Created,
    #[serde(alias = "stopping")]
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

    pub(crate) fn word(self) -> String {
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
    #[serde(rename = "ImageID", default)]
    pub image_id: String,
    pub state: State,
    #[serde(default, deserialize_with = "or_default")]
    labels: BTreeMap<String, String>,
    #[serde(default, deserialize_with = "or_default")]
    ports: Vec<Port>,
    /// Its engine's place among those that were asked together.
    #[serde(skip)]
    pub engine: usize,
    /// Set where several engines are configured.
    #[serde(skip)]
    pub host: Option<String>,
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

    pub(crate) fn placed(self, engine: usize, host: Option<String>) -> Self {
        Self { engine, host, ..self }
    }

    /// "api", or "api on nas".
    pub(crate) fn label(&self) -> String {
        self.host.as_ref().map_or_else(|| self.name().to_owned(), |host| format!("{} on {host}", self.name()))
    }

    pub(crate) fn project(&self) -> Option<&str> {
        self.labels.get("com.docker.compose.project").map(String::as_str)
    }

    fn service(&self) -> Option<&str> {
        self.labels.get("com.docker.compose.service").map(String::as_str)
    }

    /// Made by `compose up`, as against a one-off `compose run`.
    pub(crate) fn is_compose_service(&self) -> bool {
        let is_one_off = self.labels.get("com.docker.compose.oneoff").is_some_and(|is| is.eq_ignore_ascii_case("true"));
        self.service().is_some() && !is_one_off
    }

    /// "127.0.0.1:8080->80/tcp", with "*" for every address of both IP versions.
    pub(crate) fn published_ports(&self) -> Vec<String> {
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
    pub(crate) fn matches(&self, typed: &str) -> bool {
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

/// By name, id, Compose service or a part of its name. An unknown or ambiguous name is an error with candidates.
pub(crate) fn find<'a>(containers: &'a [Container], typed: &str) -> Result<&'a Container> {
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
                let names = some_of(several.iter().map(|container| container.label()), MOST_CANDIDATES);
                let is_spread = several.iter().any(|container| container.host != several[0].host);
                let advice = if is_spread { "Name one, and its `host`" } else { "Name one" };
                return Err(Error::caller(format!("\"{typed}\" could be several containers: {names}. {advice}.")));
            }
        }
    }
    Err(unknown("container", typed, containers.iter().map(Container::name).collect()))
}

pub(crate) fn of_project(containers: &[Container], typed: &str) -> Result<Vec<Container>> {
    let projects: BTreeSet<&str> = containers.iter().filter_map(Container::project).collect();
    let project = projects.get(typed).or_else(|| projects.iter().find(|project| loosely(project) == loosely(typed)));
    let project = *project.ok_or_else(|| unknown("Compose project", typed, projects.iter().copied().collect()))?;
    Ok(containers.iter().filter(|container| container.project() == Some(project)).cloned().collect())
}

pub(crate) fn removed(name: &str) -> Error {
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

/// Several containers in one argument, as in "api, db". No container, image or project has a comma in its name.
pub(crate) fn names_in(typed: &str) -> impl Iterator<Item = &str> {
    typed.split(',').map(str::trim).filter(|name| !name.is_empty())
}

/// Each once, by name. One unknown or ambiguous name is an error.
pub(crate) fn find_each(containers: &[Container], typed: &str) -> Result<Vec<Container>> {
    let mut found = names_in(typed).map(|name| find(containers, name)).collect::<Result<Vec<_>>>()?;
    if found.is_empty() {
        return Err(Error::caller("`container` holds no name."));
    }
    found.sort_by_key(|container| (container.name(), container.engine));
    found.dedup_by_key(|container| (container.name(), container.engine));
    Ok(found.into_iter().cloned().collect())
}

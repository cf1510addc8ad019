//! The answer of `inspect_docker_container`.

use jiff::Timestamp;
use mcp_common::duration::whole_second;
use mcp_common::{Table, number, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::list::{memory_percent_of_limit, mib};
use crate::model::time::age;
use crate::model::wording::one_line;
use crate::sources::docker::container::State;
use crate::sources::docker::details::{Details, Mount, Probe};
use crate::sources::docker::events::Event;
use crate::sources::docker::exit::Cause;
use crate::tools::docker::status::ContainerStatus;
use crate::tools::docker::trouble::{Judge, Trouble};

const MOST_EVENTS: usize = 10;
const LONGEST_PROBE_OUTPUT: usize = 400;
const SHORT_ID: usize = 12;

#[derive(Serialize, JsonSchema)]
pub(crate) struct Inspection {
    name: String,
    /// Set where several engines are configured.
    host: Option<String>,
    id: String,
    image: String,
    project: Option<String>,
    state: State,
    health: Option<String>,
    created_at: String,
    started_at: Option<String>,
    last_stopped_at: Option<String>,
    /// By its restart policy, since it was last started by hand.
    restarts: u32,
    restart_policy: String,
    cpu_percent_of_core: Option<f64>,
    cpu_limit_cores: Option<f64>,
    cpu_throttled_percent: Option<f64>,
    memory_mib: Option<f64>,
    memory_limit_mib: Option<f64>,
    memory_percent_of_limit: Option<f64>,
    process_limit: Option<i64>,
    /// The one that it starts as.
    user: String,
    /// It then has every capability.
    privileged: bool,
    mounts_engine_socket: bool,
    /// Against the engine's usual set.
    capabilities_added: Vec<String>,
    capabilities_dropped: Vec<String>,
    networks: Table<NetworkRow>,
    ports: Vec<String>,
    log_driver: String,
    /// Newest first. Of a row of equal results, only the newest.
    probes: Table<ProbeRow>,
    mounts: Table<MountRow>,
    /// Newest first.
    events: Table<EventRow>,
    environment_names: Vec<String>,
    engine: String,
}

#[derive(Serialize, JsonSchema)]
struct ProbeRow {
    time: Option<String>,
    exit_code: i64,
    output: String,
}

#[derive(Serialize, JsonSchema)]
struct NetworkRow {
    network: String,
    address: Option<String>,
    ipv6_address: Option<String>,
    aliases: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct MountRow {
    #[serde(rename = "type")]
    kind: String,
    source: String,
    destination: String,
    writable: bool,
}

#[derive(Serialize, JsonSchema)]
struct EventRow {
    time: String,
    event: String,
    exit_code: Option<i64>,
}

fn shown(time: Timestamp) -> String {
    whole_second(time).to_string()
}

pub(crate) fn summary(seen: &ContainerStatus, judge: &Judge<'_>) -> String {
    let state = match (seen.state(), seen.up_since()) {
        (State::Running, Some(start)) => format!("has been up for {}", age(start, judge.now)),
        (State::Created, _) => "has never run".to_owned(),
        (State::Exited, _) => "is stopped".to_owned(),
        (state, _) => format!("is {}", state.word()),
    };
    let trouble = judge.trouble(seen).filter(Trouble::is_problem);
    let health = seen.health().filter(|_| trouble.is_none()).map(|health| format!(" and is {}", health.status));
    let mut sentences = vec![format!("{} {state}{}.", seen.container.label(), health.unwrap_or_default())];
    sentences.extend(trouble.as_ref().map(|trouble| format!("Problem: {}.", trouble.evidence)));
    match seen.last_exit() {
        Some(_) if trouble.as_ref().is_some_and(|trouble| trouble.explains_last_exit) => {}
        Some(exit) => {
            sentences.push(format!("It last stopped {} ago: {}.", age(exit.at, judge.now), seen.explain(exit)));
        }
        None if seen.details.is_up() => sentences.push("It has never stopped.".to_owned()),
        None => {}
    }
    if trouble.is_none() && !seen.details.state.error.is_empty() {
        sentences
            .push(format!("Its last start failed: {}.", one_line(&seen.details.state.error, LONGEST_PROBE_OUTPUT)));
    }
    let powers = [
        (seen.details.host_config.privileged, "is privileged"),
        (seen.details.mounts_engine_socket(), "mounts the engine's socket"),
    ];
    let powers = text::list(powers.into_iter().filter(|power| power.0).map(|power| power.1));
    sentences.extend((!powers.is_empty()).then(|| format!("It {powers}.")));
    sentences.join(" ")
}

/// Only when the engine's events begin after the last exit, and leave its cause in doubt.
pub(crate) fn event_history_note(seen: &ContainerStatus) -> Option<String> {
    let exit = seen.last_exit().filter(|exit| exit.cause == Cause::Unknown || exit.code.is_none())?;
    let from = seen.events_from.filter(|from| *from > exit.at)?;
    Some(format!("Docker remembers events only from {}, which is after its last exit.", shown(from)))
}

impl Inspection {
    pub(crate) fn of(seen: &ContainerStatus, engine: String) -> Self {
        let (details, limits) = (&seen.details, &seen.details.host_config);
        let mut probes: Vec<&Probe> = details.state.health.iter().flat_map(|health| health.log.iter().rev()).collect();
        probes.dedup_by(|a, b| (a.exit_code, &a.output) == (b.exit_code, &b.output));
        let mut events: Vec<&Event> = seen.events.iter().rev().collect();
        // One kill for memory can give several events.
        events.dedup_by(|a, b| a.action == b.action);
        let tenths = |percent| number::decimals(percent, 1);
        Self {
            name: seen.container.name().to_owned(),
            host: seen.container.host.clone(),
            id: seen.container.id.chars().take(SHORT_ID).collect(),
            image: seen.container.image.clone(),
            project: seen.container.project().map(str::to_owned),
            state: seen.state(),
            health: seen.health().map(|health| health.status.clone()),
            created_at: shown(details.created),
            started_at: details.state.started_at.map(shown),
            last_stopped_at: details.state.finished_at.map(shown),
            restarts: details.restart_count,
            restart_policy: details.restart_policy(),
            cpu_percent_of_core: seen.usage.cpu_percent.map(tenths),
            cpu_limit_cores: details.cpu_limit(),
            cpu_throttled_percent: seen.usage.throttled_percent.map(tenths),
            memory_mib: seen.usage.memory_bytes.map(mib),
            memory_limit_mib: seen.memory_limit().map(mib),
            memory_percent_of_limit: memory_percent_of_limit(seen),
            process_limit: limits.pids_limit.filter(|limit| *limit > 0),
            user: Some(details.config.user.clone())
                .filter(|user| !user.is_empty())
                .unwrap_or_else(|| "root".to_owned()),
            privileged: limits.privileged,
            mounts_engine_socket: details.mounts_engine_socket(),
            capabilities_added: capabilities(&limits.cap_add),
            capabilities_dropped: capabilities(&limits.cap_drop),
            networks: networks(details),
            ports: seen.container.published_ports(),
            log_driver: limits.log_config.driver.clone(),
            probes: probes.into_iter().map(probe_row).collect(),
            mounts: details.mounts.iter().map(mount_row).collect(),
            events: events.into_iter().take(MOST_EVENTS).map(event_row).collect(),
            environment_names: details.config.variable_names.clone(),
            engine,
        }
    }
}

/// Engines differ in whether they write the prefix.
fn capabilities(names: &[String]) -> Vec<String> {
    names.iter().map(|name| name.to_uppercase().trim_start_matches("CAP_").to_owned()).collect()
}

/// One that shares another container's network is attached to none, and has only its mode to show.
fn networks(details: &Details) -> Table<NetworkRow> {
    let given = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
    let mut rows: Table<_> = (details.network_settings.networks.iter())
        .map(|(name, attachment)| NetworkRow {
            network: name.clone(),
            address: given(&attachment.ipv4),
            ipv6_address: given(&attachment.ipv6),
            aliases: given(&attachment.aliases.join(", ")),
        })
        .collect();
    let mode = given(&details.host_config.network_mode).filter(|_| rows.is_empty());
    rows.extend(mode.map(|network| NetworkRow { network, address: None, ipv6_address: None, aliases: None }));
    rows
}

fn probe_row(probe: &Probe) -> ProbeRow {
    ProbeRow {
        time: probe.start.map(shown),
        exit_code: probe.exit_code,
        output: one_line(&probe.output, LONGEST_PROBE_OUTPUT),
    }
}

fn mount_row(mount: &Mount) -> MountRow {
    MountRow {
        kind: mount.kind.clone(),
        source: mount.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| mount.source.clone()),
        destination: mount.destination.clone(),
        writable: mount.writable,
    }
}

fn event_row(event: &Event) -> EventRow {
    EventRow { time: shown(event.time()), event: event.action.clone(), exit_code: event.exit_code() }
}

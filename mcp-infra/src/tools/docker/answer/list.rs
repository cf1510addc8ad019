//! The answer of `list_docker_containers`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use mcp_common::{Table, number, text};
use schemars::JsonSchema;
use serde::Serialize;

use crate::model::time::age;
use crate::model::units::{self, MIB};
use crate::sources::docker::container::State;
use crate::tools::docker::load::MOST_NAMED;
use crate::tools::docker::status::ContainerStatus;
use crate::tools::docker::trouble::{Judge, Trouble};

const MOST_TROUBLES_TOLD: usize = 3;
/// Of one core. Below this, being the busiest means nothing.
const IDLE_CPU_PERCENT: f64 = 1.0;
const MOST_PORTS: usize = 6;

/// When each image was built, by its id.
pub(crate) type ImageDates = HashMap<String, Timestamp>;

#[derive(Serialize, JsonSchema)]
pub(crate) struct Listing {
    pub containers: Table<ContainerRow>,
    /// Its version, and where it was found.
    pub engine: String,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct ContainerRow {
    name: String,
    /// Set where several engines are configured.
    host: Option<String>,
    state: State,
    /// How long it has been up, or down.
    duration: Option<String>,
    health: Option<String>,
    restarts: u32,
    exit_code: Option<i64>,
    cpu_percent_of_core: Option<f64>,
    memory_mib: Option<f64>,
    memory_limit_mib: Option<f64>,
    memory_percent_of_limit: Option<f64>,
    ports: Option<String>,
    project: Option<String>,
    image: String,
    image_age_days: Option<i64>,
    restart_policy: String,
    privileged: bool,
    mounts_engine_socket: bool,
    problem: Option<String>,
    /// How one that has no problem came to stop.
    stopped: Option<String>,
}

pub(crate) fn mib(bytes: u64) -> f64 {
    number::decimals(bytes as f64 / MIB, 1)
}

pub(super) fn memory_percent_of_limit(seen: &ContainerStatus) -> Option<f64> {
    Some(number::decimals(100.0 * seen.usage.memory_bytes? as f64 / seen.memory_limit()? as f64, 1))
}

fn ports(seen: &ContainerStatus) -> Option<String> {
    let mut ports = seen.container.published_ports();
    if ports.len() > MOST_PORTS {
        let more = ports.split_off(MOST_PORTS).len();
        ports.push(format!("{more} more"));
    }
    (!ports.is_empty()).then(|| ports.join(", "))
}

/// The findings, and the rows: worst first, then the busiest. A stopped container needs trouble, or `all`.
pub(crate) fn list(
    statuses: &[ContainerStatus],
    dates: &ImageDates,
    all: bool,
    judge: &Judge<'_>,
) -> (Vec<String>, Table<ContainerRow>) {
    let mut judged: Vec<(&ContainerStatus, Option<Trouble>)> =
        statuses.iter().map(|seen| (seen, judge.trouble(seen))).collect();
    judged.retain(|(seen, trouble)| all || seen.state().is_active() || trouble.is_some());
    judged.sort_by_key(|(seen, trouble)| {
        let severity = trouble.as_ref().map(|trouble| trouble.severity);
        Reverse((severity, seen.state().is_active(), seen.usage.memory_bytes))
    });

    let mut states: BTreeMap<String, usize> = BTreeMap::new();
    for seen in statuses {
        *states.entry(seen.state().word()).or_default() += 1;
    }
    let states = text::list(states.iter().rev().map(|(state, count)| format!("{count} {state}")));
    let mut sentences = vec![format!("{}: {states}.", text::count(statuses.len(), "container"))];
    let troubled: Vec<String> = judged
        .iter()
        .filter_map(|(seen, trouble)| {
            let problem = trouble.as_ref().filter(|trouble| trouble.is_problem())?;

            Some(format!("{} ({})", seen.container.label(), problem.headline))
        })
        .collect();
    sentences.push(match troubled.len() {
        0 => "No problem found.".to_owned(),
        count if count > MOST_TROUBLES_TOLD => {
            format!("{count} in trouble, worst first: {}.", troubled[..MOST_TROUBLES_TOLD].join(", "))
        }
        _ => format!("In trouble: {}.", text::list(&troubled)),
    });
    let is_unexplained = |trouble: &Option<Trouble>| trouble.as_ref().is_some_and(|trouble| !trouble.is_problem());
    let unexplained: Vec<String> =
        judged.iter().filter(|(_, trouble)| is_unexplained(trouble)).map(|(seen, _)| seen.container.label()).collect();
    if !unexplained.is_empty() {
        sentences
            .push(format!("Unexplained, but like a stop: the exit of {}.", text::some_of(unexplained, MOST_NAMED)));
    }
    sentences.extend(heaviest(statuses));
    let has_root = |seen: &&ContainerStatus| seen.details.host_config.privileged || seen.details.mounts_engine_socket();
    let powerful: Vec<String> =
        judged.iter().map(|(seen, _)| *seen).filter(has_root).map(|seen| seen.container.label()).collect();
    if !powerful.is_empty() {
        sentences.push(format!("Privileged, or with the engine's socket: {}.", text::some_of(powerful, MOST_NAMED)));
    }
    if judged.len() < statuses.len() {
        sentences.push(format!("all=true adds the {} stopped without a problem.", statuses.len() - judged.len()));
    }
    (sentences, judged.into_iter().map(|(seen, trouble)| row(seen, trouble, dates, judge)).collect())
}

fn heaviest(statuses: &[ContainerStatus]) -> Option<String> {
    let memory = statuses.iter().filter_map(|seen| Some((seen.usage.memory_bytes?, seen.container.label()))).max()?;
    let cpu = statuses.iter().filter_map(|seen| Some((seen.usage.cpu_percent?, seen.container.label())));
    let cpu = cpu.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let memory = format!("{} ({})", memory.1, units::bytes(memory.0));
    (statuses.len() > 1).then(|| {
        if cpu.0 < IDLE_CPU_PERCENT {
            format!("Most memory: {memory}.")
        } else {
            format!("Most CPU: {} ({:.1}% of a core); most memory: {memory}.", cpu.1, cpu.0)
        }
    })
}

fn row(seen: &ContainerStatus, trouble: Option<Trouble>, dates: &ImageDates, judge: &Judge<'_>) -> ContainerRow {
    let (run, trouble) = (&seen.details.state, trouble.filter(Trouble::is_problem));
    ContainerRow {
        name: seen.container.name().to_owned(),
        host: seen.container.host.clone(),
        state: seen.state(),
        duration: seen.up_since().or(run.finished_at).map(|time| age(time, judge.now)),
        health: seen.health().map(|health| health.status.clone()),
        restarts: seen.details.restart_count,
        exit_code: run.finished_at.filter(|_| !seen.details.is_up()).map(|_| run.exit_code),
        cpu_percent_of_core: seen.usage.cpu_percent.map(|percent| number::decimals(percent, 1)),
        memory_mib: seen.usage.memory_bytes.map(mib),
        memory_limit_mib: seen.memory_limit().map(mib),
        memory_percent_of_limit: memory_percent_of_limit(seen),
        ports: ports(seen),
        project: seen.container.project().map(str::to_owned),
        image: text::truncate(seen.container.image.split('@').next().unwrap_or_default(), 60).into_owned(),
        image_age_days: dates
            .get(&seen.container.image_id)
            .map(|built| judge.now.duration_since(*built).as_hours().max(0) / 24),
        restart_policy: seen.details.restart_policy(),
        privileged: seen.details.host_config.privileged,
        mounts_engine_socket: seen.details.mounts_engine_socket(),
        stopped: seen.last_exit().filter(|_| trouble.is_none() && !seen.details.is_up()).map(|exit| seen.explain(exit)),
        problem: trouble.map(|trouble| trouble.evidence),
    }
}

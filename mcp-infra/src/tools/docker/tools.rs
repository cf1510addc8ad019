//! `list_docker_containers` and `inspect_docker_container`.

use std::time::Duration;

use futures_util::future::{join, join_all};
use jiff::{SignedDuration, Timestamp};
use mcp_common::{Answer, Json, Paging, Result, Table, Tool, call, text, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::DockerTools;
use super::answer::inspect::{self, Inspection};
use super::answer::list::{self, ImageDates, Listing};
use super::load::{MOST_NAMED, Measure, Observation, Plan, gap, image_dates, observe};
use super::trouble::Judge;
use crate::sources::docker::client::{Engine, NAME};
use crate::sources::docker::container::{self, Container, names_in};

/// How long a job's crash, or one that a restart has ended, counts as a problem.
const RECENT: SignedDuration = SignedDuration::from_hours(1);
const MOST_ENGINES_NAMED: usize = 20;
const TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Deserialize, JsonSchema)]
struct ListDockerContainers {
    /// Part of a name, image or Compose project; "a,b" for several. Matches stopped containers too.
    name: Option<String>,
    /// Also stopped containers that have no problem.
    all: Option<bool>,
    /// A configured machine. Default: all.
    host: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Deserialize, JsonSchema)]
struct InspectDockerContainer {
    /// A container's name, id or Compose service.
    name: String,
    /// Its machine, if several have that name.
    host: Option<String>,
}

impl DockerTools {
    pub(super) fn tools() -> Vec<Tool<Self>> {
        tools![inspect_docker_container, list_docker_containers]
    }

    /// Docker containers of every machine, worst first: state, health, restarts, CPU, memory, ports, restart policy, image
    /// age, privileges and what is wrong. For "what is running?" or "which eats memory?". Example: name="shop".
    #[tool]
    async fn list_docker_containers(
        &self,
        Parameters(arguments): Parameters<ListDockerContainers>,
    ) -> Result<Json<Listing>> {
        let inventory = self.engines.inventory(arguments.host.as_deref()).await?;
        let (total, judge) = (inventory.containers.len(), self.judge());
        let name = arguments.name.as_deref().map(str::trim);
        let is_wanted =
            |container: &Container| name.is_none_or(|name| names_in(name).any(|one| container.matches(one)));
        let plan = plan(&judge, judge.recent_from);
        let observations = inventory
            .by_engine()
            .map(|(engine, own)| join(observe(engine, own, &is_wanted, &plan), image_dates(engine, &plan)));
        let (mut statuses, mut unread, mut dates, mut notes) =
            (Vec::new(), Vec::new(), ImageDates::new(), inventory.gaps());
        for (engine, (seen, built)) in inventory.engines.iter().zip(join_all(observations.collect::<Vec<_>>()).await) {
            let undated = built.map(|built| dates.extend(built)).err().filter(|_| !seen.statuses.is_empty());
            let own = notes_on(&seen).chain(undated.map(|error| format!("The images' ages are not known: {error}")));
            notes.extend(
                own.map(|note| if inventory.engines.len() > 1 { format!("{}: {note}", engine.host()) } else { note }),
            );
            statuses.extend(seen.statuses);
            unread.extend(seen.unread);
        }
        let (mut findings, rows) = match (statuses.is_empty(), unread.first(), name) {
            (false, ..) => list::list(&statuses, &dates, arguments.all.unwrap_or(name.is_some()), &judge),
            (true, Some((_, error)), _) => return Err(error.clone()),
            (true, None, Some(name)) => {
                let (name, total) = (text::truncate(name, 80), text::count(total, "container"));
                (vec![format!("Nothing matches \"{name}\" among Docker's {total}.")], Table::from_iter([]))
            }
            (true, None, None) => (vec!["Docker has no containers.".to_owned()], Table::from_iter([])),
        };
        let failed = text::some_of(inventory.failures.iter().map(|(name, _)| name), MOST_NAMED);
        let gaps: Vec<_> = (!failed.is_empty())
            .then(|| format!("{failed} could not be read."))
            .into_iter()
            .chain(gap("could not describe", &unread).map(|problem| format!("{NAME} {problem}")))
            .collect();
        if let Some(counts) = findings.first_mut().filter(|_| !gaps.is_empty()) {
            *counts = format!("Incomplete: {} Of the rest, {counts}", gaps.join(" "));
        }
        let engine = match &inventory.engines[..] {
            [only] => only.describe(),
            all => format!("those of {}", text::some_of(all.iter().map(Engine::host), MOST_ENGINES_NAMED)),
        };
        Answer::told(findings, Listing { containers: rows, engine })
            .notes(notes)
            .paged(&arguments.paging, |listing| &mut listing.containers)
    }

    /// One Docker container: why it last stopped, health probes, limits, user, capabilities, networks, mounts, events and
    /// the names (never values) of its variables. For "why did api die?". Example: name="api".
    #[tool]
    async fn inspect_docker_container(
        &self,
        Parameters(arguments): Parameters<InspectDockerContainer>,
    ) -> Result<Json<Inspection>> {
        let (inventory, judge) = (self.engines.inventory(arguments.host.as_deref()).await?, self.judge());
        let found =
            container::find(&inventory.containers, &arguments.name).map_err(|error| inventory.with_gaps(error))?;
        let (engine, removed) = (inventory.engine_of(found), container::removed(found.name()));
        let containers = inventory.containers.iter().filter(|other| other.engine == found.engine).cloned().collect();
        let seen =
            observe(engine, containers, |other| other.id == found.id, &plan(&judge, Timestamp::UNIX_EPOCH)).await;
        let status =
            seen.statuses.first().ok_or_else(|| seen.unread.first().map_or(removed, |(_, error)| error.clone()))?;
        Ok(Answer::new(inspect::summary(status, &judge), Inspection::of(status, engine.describe()))
            .notes(inspect::event_history_note(status))
            .notes(notes_on(&seen))
            .notes(inventory.gaps()))
    }
}

impl DockerTools {
    fn judge(&self) -> Judge<'_> {
        let now = call::now();
        Judge {
            now,
            recent_from: now.checked_sub(RECENT).unwrap_or(now),
            past_until: None,
            thresholds: &self.thresholds,
        }
    }
}

fn plan(judge: &Judge<'_>, crashes_from: Timestamp) -> Plan {
    Plan {
        now: judge.now,
        events_from: judge.recent_from,
        crashes_from,
        measure: Measure::All,
        time_limit: TIMEOUT.min(call::time_left() / 2),
    }
}

fn notes_on(seen: &Observation) -> impl Iterator<Item = String> + use<> {
    let usage = gap("could not measure", &seen.unmeasured).map(|problem| format!("{NAME} {problem}"));
    usage.into_iter().chain(seen.events_note()).chain(seen.throttling_note())
}

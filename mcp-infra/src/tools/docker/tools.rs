//! `list_docker_containers` and `inspect_docker_container`.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use mcp_common::{Answer, Json, Paging, Result, Table, call, text};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

use super::DockerTools;
use super::answer::inspect::{self, Inspection};
use super::answer::list::{self, Listing};
use super::load::{Measure, Observation, Plan, gap, observe};
use super::trouble::Judge;
use crate::sources::docker::client::NAME;
use crate::sources::docker::container::{self, Container, names_in};

/// How long a job's crash, or one that a restart has ended, counts as a problem.
const RECENT: SignedDuration = SignedDuration::from_hours(1);
const TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Deserialize, JsonSchema)]
struct ListDockerContainers {
    /// Part of a name, image or Compose project; "a,b" for several. Matches stopped containers too.
    name: Option<String>,
    /// Also stopped containers that have no problem.
    all: Option<bool>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Deserialize, JsonSchema)]
struct InspectDockerContainer {
    /// A container's name, id or Compose service.
    name: String,
}

#[tool_router(vis = "pub(super)")]
impl DockerTools {
    /// Docker containers, worst first: state, health, restarts, CPU, memory against its limit, ports, Compose project
    /// and what is wrong. Use it for "what is running?" or "which container eats memory?". Example: name="shop".
    #[tool]
    async fn list_docker_containers(
        &self,
        Parameters(arguments): Parameters<ListDockerContainers>,
    ) -> Result<Json<Listing>> {
        let engine = self.docker.engine().await?;
        let containers = engine.containers().await?;
        let (total, judge) = (containers.len(), self.judge());
        let name = arguments.name.as_deref().map(str::trim);
        let is_wanted =
            |container: &Container| name.is_none_or(|name| names_in(name).any(|one| container.matches(one)));
        let seen = observe(&engine, containers, is_wanted, &plan(&judge, judge.recent_from)).await;
        let (mut summary, rows) = match (seen.statuses.is_empty(), seen.unread.first(), name) {
            (false, ..) => list::list(&seen.statuses, arguments.all.unwrap_or(name.is_some()), &judge),
            (true, Some((_, error)), _) => return Err(error.clone()),
            (true, None, Some(name)) => {
                let (name, total) = (text::truncate(name, 80), text::count(total, "container"));
                (format!("Nothing matches \"{name}\" among Docker's {total}."), Table::from_iter([]))
            }
            (true, None, None) => ("Docker has no containers.".to_owned(), Table::from_iter([])),
        };
        if let Some(problem) = gap("could not describe", &seen.unread) {
            summary = format!("Incomplete: {NAME} {problem} Of the rest, {summary}");
        }
        Answer::new(summary, Listing { containers: rows, engine: engine.describe() })
            .notes(notes(&seen))
            .paged(&arguments.paging, |listing| &mut listing.containers)
    }

    /// One Docker container: why it last stopped, health probe output, limits, mounts, recent events and the names
    /// (never the values) of its environment variables. Use it for "why did api die?". Example: name="api".
    #[tool]
    async fn inspect_docker_container(
        &self,
        Parameters(arguments): Parameters<InspectDockerContainer>,
    ) -> Result<Json<Inspection>> {
        let engine = self.docker.engine().await?;
        let (containers, judge) = (engine.containers().await?, self.judge());
        let found = container::find(&containers, &arguments.name)?;
        let (id, removed) = (found.id.clone(), container::removed(found.name()));
        let seen = observe(&engine, containers, |other| other.id == id, &plan(&judge, Timestamp::UNIX_EPOCH)).await;
        let status =
            seen.statuses.first().ok_or_else(|| seen.unread.first().map_or(removed, |(_, error)| error.clone()))?;
        Ok(Answer::new(inspect::summary(status, &judge), Inspection::of(status, engine.describe()))
            .notes(inspect::event_history_note(status))
            .notes(notes(&seen)))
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

fn notes(seen: &Observation) -> impl Iterator<Item = String> {
    let usage = gap("could not measure", &seen.unmeasured).map(|problem| format!("{NAME} {problem}"));
    usage.into_iter().chain(seen.events_note()).chain(seen.throttling_note())
}

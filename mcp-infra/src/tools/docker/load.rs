//! Asks the engine about many containers at once, within one deadline. What fails does not hold up the rest.

use std::collections::HashMap;
use std::time::Duration;

use futures_util::future::{join, join_all};
use jiff::Timestamp;
use mcp_common::text::some_of;
use mcp_common::{Error, Result};
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout_at};

use super::project;
use super::status::{ContainerStatus, is_meant_to_run};
use crate::model::logs::last_output::LastOutput;
use crate::model::survey::{Consumer, timed_out};
use crate::model::time::Window;
use crate::sources::docker::client::{Engine, NAME};
use crate::sources::docker::container::{Container, State};
use crate::sources::docker::details::Details;
use crate::sources::docker::events::Event;
use crate::sources::docker::usage::Usage;

/// In one sentence.
pub(super) const MOST_NAMED: usize = 5;

pub(super) struct Plan {
    pub now: Timestamp,
    /// The events are wanted from this time on.
    pub events_from: Timestamp,
    /// Of a job that crashed before this, the log is not read.
    pub crashes_from: Timestamp,
    pub measure: Measure,
    pub time_limit: Duration,
}

/// Whose CPU and memory are read, which takes the engine up to two seconds.
#[derive(Clone, Copy)]
pub(super) enum Measure {
    None,
    /// Only a container with a CPU limit can be throttled.
    Limited,
    All,
}

pub(super) struct Observation {
    pub statuses: Vec<ContainerStatus>,
    pub events: Result<Vec<Event>>,
    /// Containers of which nothing is known but their names.
    pub unread: Vec<(String, Error)>,
    /// Containers whose CPU and memory are not known.
    pub unmeasured: Vec<(String, Error)>,
    is_podman: bool,
}

impl Observation {
    /// The time of the oldest event that the engine remembers.
    pub(super) fn remembers_from(&self) -> Option<Timestamp> {
        self.events.as_ref().ok()?.first().map(Event::time)
    }

    pub(super) fn events_note(&self) -> Option<String> {
        let error = self.events.as_ref().err()?;
        Some(format!("Docker's events were not read, so the cause of an exit may be missing: {error}"))
    }

    pub(super) fn throttling_note(&self) -> Option<String> {
        let is_limited =
            |seen: &&ContainerStatus| seen.usage.cpu_percent.is_some() && seen.details.cpu_limit().is_some();
        let limited: Vec<&str> = self.statuses.iter().filter(is_limited).map(|seen| seen.container.name()).collect();
        (self.is_podman && !limited.is_empty()).then(|| {
            let names = some_of(limited, MOST_NAMED);
            format!("Podman does not report throttling. For {names}, CPU use was compared with the limit instead.")
        })
    }
}

/// "could not measure api and 2 more: Docker gave no answer in time."
pub(super) fn gap(verb: &str, failures: &[(String, Error)]) -> Option<String> {
    let ((name, error), rest) = failures.split_first()?;
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    Some(format!("{verb} {name}{more}: {error}"))
}

/// Those of the engine's `containers` that are wanted.
pub(crate) async fn observe(
    engine: &Engine,
    containers: Vec<Container>,
    is_wanted: impl Fn(&Container) -> bool,
    plan: &Plan,
) -> Observation {
    let deadline = Instant::now() + plan.time_limit;
    let (permits, stats_permits) = (Semaphore::new(engine.most_at_once()), Semaphore::new(engine.most_at_once()));
    let observer = Observer { engine, plan, deadline, permits, stats_permits };
    // How the rest of a stopped project ended bears on each of its services.
    let stopped_projects = project::wholly_stopped(&containers, &is_wanted);
    let is_needed = |container: &Container| is_wanted(container) || project::is_among(container, &stopped_projects);
    let containers: Vec<Container> = containers.into_iter().filter(is_needed).collect();
    let each = join_all(containers.iter().map(|container| observer.inspect(container)));
    let events = by(deadline, engine.events(Window { start: plan.events_from, end: plan.now }));
    let (events, replies) = join(events, each).await;

    let mut events_by_id: HashMap<String, Vec<Event>> = HashMap::new();
    for event in events.iter().flatten() {
        if let Some((id, _)) = event.container() {
            events_by_id.entry(id.to_owned()).or_default().push(event.clone());
        }
    }
    let mut seen = Observation {
        statuses: Vec::new(),
        events,
        unread: Vec::new(),
        unmeasured: Vec::new(),
        is_podman: engine.is_podman(),
    };
    let events_from = seen.remembers_from();
    for (container, reply) in containers.into_iter().zip(replies) {
        match reply {
            Ok(Some(Inspected { details, last_output, usage })) => {
                let usage = usage.unwrap_or_else(|error| {
                    seen.unmeasured.push((container.name().to_owned(), error));
                    None
                });
                let events = events_by_id.remove(&container.id).unwrap_or_default();
                seen.statuses.push(ContainerStatus {
                    container,
                    details,
                    usage: usage.unwrap_or_default(),
                    events,
                    events_from,
                    last_output,
                    stopped_with_project: false,
                });
            }
            Err(error) if is_wanted(&container) => seen.unread.push((container.name().to_owned(), error)),
            Ok(None) | Err(_) => {}
        }
    }
    project::mark_joint_stops(&mut seen.statuses, &stopped_projects);
    seen.statuses.retain(|status| is_wanted(&status.container));
    seen
}

struct Observer<'a> {
    engine: &'a Engine,
    plan: &'a Plan,
    deadline: Instant,
    permits: Semaphore,
    /// For measuring, so that it holds up no inspection.
    stats_permits: Semaphore,
}

struct Inspected {
    details: Details,
    last_output: Option<LastOutput>,
    usage: Result<Option<Usage>>,
}

impl Observer<'_> {
    /// `None` for a container that has been removed since it was listed.
    async fn inspect(&self, container: &Container) -> Result<Option<Inspected>> {
        let permit = self.permits.acquire().await;
        let Some(details) = by(self.deadline, self.engine.inspect(container)).await? else { return Ok(None) };
        drop(permit);
        let (last_output, usage) =
            join(self.output_before_crash(container, &details), self.measure(container, &details)).await;
        Ok(Some(Inspected { details, last_output, usage }))
    }

    async fn output_before_crash(&self, container: &Container, details: &Details) -> Option<LastOutput> {
        let may_have_crashed = if details.is_up() { details.restart_count > 0 } else { details.state.exit_code != 0 };
        let may_be_down = !details.is_up() && is_meant_to_run(container, details);
        let ended = details
            .state
            .finished_at
            .filter(|at| may_have_crashed && (may_be_down || *at >= self.plan.crashes_from))?;
        let _permit = self.permits.acquire().await;
        // On a failure the exit is reported without its output, as it must be when the log driver keeps nothing.
        by(self.deadline, self.engine.last_output(container.name(), details, ended)).await.unwrap_or_default()
    }

    async fn measure(&self, container: &Container, details: &Details) -> Result<Option<Usage>> {
        let is_wanted = match self.plan.measure {
            Measure::None => false,
            Measure::Limited => details.cpu_limit().is_some(),
            Measure::All => true,
        };
        if !is_wanted || !matches!(container.state, State::Running | State::Paused) {
            return Ok(None);
        }
        let _permit = self.stats_permits.acquire().await;
        let mut usage = by(self.deadline, self.engine.usage(container)).await?;
        if let Some((usage, limit)) = usage.as_mut().zip(details.cpu_limit())
            && usage.needs_second_look(limit)
        {
            let again = by(self.deadline, self.engine.usage(container)).await.ok().flatten();
            usage.stays_pinned = again.is_some_and(|again| again.is_pinned(limit));
        }
        Ok(usage)
    }
}

pub(super) async fn image_dates(engine: &Engine, plan: &Plan) -> Result<HashMap<String, Timestamp>> {
    by(Instant::now() + plan.time_limit, engine.image_dates()).await
}

/// The running containers that could be measured in time.
pub(super) async fn consumers(engine: &Engine, time_limit: Duration) -> Result<Vec<Consumer>> {
    let (deadline, permits) = (Instant::now() + time_limit, Semaphore::new(engine.most_at_once()));
    let containers = by(deadline, engine.running()).await?;
    let measure = async |container: &Container| {
        let _permit = permits.acquire().await;
        let usage = by(deadline, engine.usage(container)).await.ok()??;
        let (cpu_percent, memory_bytes) = usage.cpu_percent.zip(usage.memory_bytes)?;
        Some(Consumer { host: engine.host(), container: container.name().to_owned(), cpu_percent, memory_bytes })
    };
    let mut measures = Vec::new();
    for container in &containers {
        measures.push(measure(container));
    }
    Ok(join_all(measures).await.into_iter().flatten().collect())
}

async fn by<T>(deadline: Instant, question: impl Future<Output = Result<T>>) -> Result<T> {
    timeout_at(deadline, question).await.map_err(|_| timed_out(NAME, "gave no answer in time."))?
}

//! Asks the engine about many containers at once, within one deadline. What fails does not hold up the rest.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use futures_util::future::{join, join_all};
use jiff::{SignedDuration, Timestamp};
use mcp_common::{Error, Result};
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout_at};

use super::client::{Engine, NAME};
use super::container::{Container, Details, State};
use super::events::Event;
use super::log_lines::LogLine;
use super::sighting::{LastWords, Sighting, cpu_limit};
use super::usage::Usage;
use crate::survey::Consumer;
use crate::time::Window;

/// Each takes up to three connections, and a process may have as few as 256 open files.
const MOST_AT_ONCE: usize = 70;
const LAST_LINES: usize = 50;
/// Asked for beyond the period, to learn whether the engine's memory reaches its start.
const EVENTS_MARGIN: SignedDuration = SignedDuration::from_hours(24);

pub(super) struct Plan {
    pub now: Timestamp,
    /// Only a run that ended in it has its log read.
    pub window: Window,
    pub measure: Measure,
    pub patience: Duration,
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
    pub sightings: Vec<Sighting>,
    pub events: Result<Vec<Event>>,
    /// Containers of which nothing is known but their names.
    pub unread: Vec<(String, Error)>,
    /// Containers whose CPU and memory are not known.
    pub unmeasured: Vec<(String, Error)>,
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
}

/// "could not measure api and 2 more: Docker gave no answer in time."
pub(super) fn gap(verb: &str, failures: &[(String, Error)]) -> Option<String> {
    let ((name, error), rest) = failures.split_first()?;
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    Some(format!("{verb} {name}{more}: {error}"))
}

pub(super) async fn observe(engine: &Engine, containers: Vec<Container>, plan: &Plan) -> Observation {
    let deadline = Instant::now() + plan.patience;
    let (turns, slow_turns) = (Semaphore::new(MOST_AT_ONCE), Semaphore::new(MOST_AT_ONCE));
    let observer = Observer { engine, plan, deadline, turns, slow_turns };
    let start = plan.window.start.checked_sub(EVENTS_MARGIN).unwrap_or(plan.window.start);
    let each = join_all(containers.iter().map(|container| observer.look_at(container)));
    let (events, replies) = join(by(deadline, engine.events(Window { start, end: plan.now })), each).await;

    let mut events_by_id: HashMap<String, Vec<Event>> = HashMap::new();
    for event in events.iter().flatten() {
        if let Some((id, _)) = event.container() {
            events_by_id.entry(id.to_owned()).or_default().push(event.clone());
        }
    }
    let mut seen = Observation { sightings: Vec::new(), events, unread: Vec::new(), unmeasured: Vec::new() };
    for (container, reply) in containers.into_iter().zip(replies) {
        match reply {
            Ok(Some(Look { details, last_words, usage })) => {
                let usage = usage.unwrap_or_else(|error| {
                    seen.unmeasured.push((container.name().to_owned(), error));
                    None
                });
                let events = events_by_id.remove(&container.id).unwrap_or_default();
                seen.sightings.push(Sighting {
                    container,
                    details,
                    usage: usage.unwrap_or_default(),
                    events,
                    last_words,
                });
            }
            Ok(None) => {}
            Err(error) => seen.unread.push((container.name().to_owned(), error)),
        }
    }
    seen
}

struct Observer<'a> {
    engine: &'a Engine,
    plan: &'a Plan,
    deadline: Instant,
    turns: Semaphore,
    /// For measuring, so that it holds up no inspection.
    slow_turns: Semaphore,
}

struct Look {
    details: Details,
    last_words: Option<LastWords>,
    usage: Result<Option<Usage>>,
}

impl Observer<'_> {
    /// `None` for a container that has been removed since it was listed.
    async fn look_at(&self, container: &Container) -> Result<Option<Look>> {
        let turn = self.turns.acquire().await;
        let Some(details) = by(self.deadline, self.engine.inspect(container)).await? else { return Ok(None) };
        drop(turn);
        let (last_words, usage) =
            join(self.words_before_crash(container, &details), self.measure(container, &details)).await;
        Ok(Some(Look { details, last_words, usage }))
    }

    async fn words_before_crash(&self, container: &Container, details: &Details) -> Option<LastWords> {
        let may_have_crashed = if details.is_up() { details.restart_count > 0 } else { details.state.exit_code != 0 };
        let ended = details.state.finished_at.filter(|at| may_have_crashed && *at >= self.plan.window.start)?;
        let _turn = self.turns.acquire().await;
        // The exit is reported without them, as it must be when the log driver keeps nothing.
        by(self.deadline, last_words(self.engine, container.name(), details, ended)).await.unwrap_or_default()
    }

    async fn measure(&self, container: &Container, details: &Details) -> Result<Option<Usage>> {
        let is_wanted = match self.plan.measure {
            Measure::None => false,
            Measure::Limited => cpu_limit(details).is_some(),
            Measure::All => true,
        };
        if !is_wanted || !matches!(container.state, State::Running | State::Paused) {
            return Ok(None);
        }
        let _turn = self.slow_turns.acquire().await;
        let mut usage = by(self.deadline, self.engine.usage(container)).await?;
        if let Some(usage) = usage.as_mut().filter(|usage| usage.is_newly_throttled()) {
            let again = by(self.deadline, self.engine.usage(container)).await.ok().flatten();
            usage.throttled_again_percent = again.and_then(|again| again.throttled_percent);
        }
        Ok(usage)
    }
}

/// The running containers that could be measured in time.
pub(super) async fn consumers(engine: &Engine, patience: Duration) -> Result<Vec<Consumer>> {
    let (deadline, turns) = (Instant::now() + patience, Semaphore::new(MOST_AT_ONCE));
    let containers = by(deadline, engine.running()).await?;
    let measure = async |container: &Container| {
        let _turn = turns.acquire().await;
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
    timeout_at(deadline, question).await.map_err(|_| Error::service(NAME, "gave no answer in time."))?
}

async fn last_words(engine: &Engine, name: &str, details: &Details, ended: Timestamp) -> Result<Option<LastWords>> {
    // A line's time is when the engine read it, which can be just after the exit or just before the next start.
    let next_start = details.state.started_at.filter(|_| details.is_up());
    let end = next_start.and_then(|start| ended.checked_add(start.duration_since(ended) / 2).ok());
    let (mut lines, mut total) = (VecDeque::new(), 0);
    let keep = |lines: &mut VecDeque<String>, line: LogLine<'_>| {
        if end.is_none_or(|end| line.time <= end) {
            lines.push_back(line.text.to_owned());
            lines.drain(..lines.len().saturating_sub(LAST_LINES));
        }
    };
    let count_and_keep = |line: LogLine<'_>| {
        total += 1;
        keep(&mut lines, line);
    };
    engine.log_of_inspected(name, details, None, Some(LAST_LINES)).await?.read_all(count_and_keep).await?;
    // The run after it has filled the tail. A period makes the engine read the log from its start, so it comes second.
    if let Some(end) = end.filter(|_| lines.is_empty() && total > 0) {
        let start = ended.checked_sub(SignedDuration::from_mins(1)).unwrap_or(ended);
        engine
            .log_of_inspected(name, details, Some(Window { start, end }), None)
            .await?
            .read_all(|line| keep(&mut lines, line))
            .await?;
    }
    Ok(LastWords::choose(lines.iter()))
}

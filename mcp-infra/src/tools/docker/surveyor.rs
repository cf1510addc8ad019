//! Docker's part of `diagnose`.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use futures_util::future::{BoxFuture, OptionFuture, join};
use jiff::Timestamp;
use mcp_common::duration::whole_second;
use mcp_common::{Error, Result, text};
use tokio::time::Instant;

use super::history::episode;
use super::load::{MOST_NAMED, Measure, Observation, Plan, consumers, gap, observe};
use super::onset::KnownLoops;
use super::status::ContainerStatus;
use super::trouble::{Judge, Kind, SETTLED, Trouble};
use crate::model::identity::Identity;
use crate::model::survey::{Consumer, Finding, Origin, Scope, Severity, Survey, Surveyor, Topic, call};
use crate::sources::docker::client::NAME;
use crate::sources::docker::events::Event;
use crate::sources::docker::finder::Docker;

pub(crate) struct DockerSurveyor {
    docker: Docker,
    known_loops: KnownLoops,
}

impl DockerSurveyor {
    pub(crate) fn new(docker: &Docker) -> Self {
        Self { docker: docker.clone(), known_loops: KnownLoops::default() }
    }

    /// An error means that the engine did not even list its containers.
    pub(crate) async fn look(&self, scope: &Scope) -> Result<Survey> {
        let (mut survey, began) = (Survey::default(), Instant::now());
        let list = async {
            let Some(engine) = self.docker.engine_if_present().await? else { return Ok(None) };
            Ok(Some((engine.containers().await?, engine)))
        };
        let Some((containers, engine)) = scope.ask(&self.docker.name(), list).await? else {
            survey.absent(NAME, self.docker.why_absent());
            return Ok(survey);
        };
        let time_limit = scope.thresholds.source_timeout().saturating_sub(began.elapsed());
        let measure = if scope.wants_present { Measure::Limited } else { Measure::None };
        // A loop counts however short the period is.
        let (events_from, crashes_from) = (scope.window.start, scope.window.start.min(scope.now - SETTLED));
        let plan = Plan { now: scope.now, events_from, crashes_from, measure, time_limit };
        let marks = OptionFuture::from(self.docker.has_peers().then(|| engine.marks()));
        let (seen, marks) = join(observe(&engine, containers, |_| true, &plan), marks).await;
        let host = engine.host();
        report(&mut survey, &seen, &host, scope, &self.known_loops);
        if let Some(marks) = marks {
            survey.direct_calls_to(&host);
            survey.identities.push(Identity { name: host, address: self.docker.remote_host(), marks });
        }
        Ok(survey)
    }
}

impl Surveyor for DockerSurveyor {
    fn survey<'a>(&'a self, scope: &'a Scope) -> BoxFuture<'a, Survey> {
        Box::pin(async move {
            self.look(scope).await.unwrap_or_else(|error| {
                let mut survey = Survey::default();
                survey.failed(NAME, &error);
                survey
            })
        })
    }

    fn consumers<'a>(&'a self, scope: &'a Scope) -> BoxFuture<'a, Vec<Consumer>> {
        Box::pin(async move {
            if !scope.wants_present {
                return Vec::new();
            }
            // The survey reports an engine that fails.
            let Ok(Some(engine)) = scope.ask(NAME, self.docker.engine_if_present()).await else { return Vec::new() };
            consumers(&engine, Duration::from_secs_f64(scope.thresholds.source_timeout_seconds))
                .await
                .unwrap_or_default()
        })
    }
}

fn report(survey: &mut Survey, seen: &Observation, host: &str, scope: &Scope, known_loops: &KnownLoops) {
    survey.only_host = Some(host.to_owned());
    let past_until = Some(scope.window.end).filter(|_| !scope.wants_present);
    let judge = Judge { now: scope.now, recent_from: scope.window.start, past_until, thresholds: &scope.thresholds };
    let past = |events: &[Event], status: Option<&ContainerStatus>| {
        let episode =
            scope.wants_history.then(|| episode(events, status, scope.window, scope.thresholds.crash_loop_restarts));
        episode.flatten().map(|(trouble, last)| (trouble, Some(last)))
    };
    let (mut undated, mut unexplained) = (Vec::new(), Vec::new());
    for status in &seen.statuses {
        let name = status.container.name();
        let mut lasting = judge.trouble(status);
        unexplained.extend(lasting.take_if(|trouble| !trouble.is_problem()).map(|_| name));
        if let Some(trouble) = &mut lasting {
            if let Some(onset) = trouble.restarts {
                trouble.since = Some(known_loops.earliest(&status.container.id, onset, scope.now));
                undated.extend((!onset.is_exact).then_some(name));
            }
            // It had begun by then, but only later signs of it have a date.
            trouble.since.take_if(|since| past_until.is_some_and(|until| *since > until));
        }
        let found = match (lasting, past(&status.events, Some(status))) {
            (Some(lasting), Some(over)) if !scope.wants_present && over.0.severity > lasting.severity => Some(over),
            (Some(lasting), _) => Some((lasting, None)),
            (None, over) => over,
        };
        survey.findings.extend(found.map(|(trouble, ended)| finding(name, host, trouble, ended)));
    }
    if !undated.is_empty() {
        let names = text::some_of(undated, MOST_NAMED);
        survey.notes.push(format!("The first restarts of {names} have no date, so `since` is not exact."));
    }
    if !unexplained.is_empty() {
        let names = text::some_of(unexplained, MOST_NAMED);
        let why = format!("{names} ended by a signal, as in a stop, but nothing records who sent it");
        survey.inconclusive("unexplained container exits", why);
    }
    survey.notes.extend(seen.throttling_note());
    for (name, events) in events_of_removed(seen) {
        survey.findings.extend(past(&events, None).map(|(trouble, ended)| Finding {
            subject: format!("container {name} (since removed)"),
            next: call("list_docker_containers", &[("all", "true")]),
            ..finding(name, host, trouble, ended)
        }));
    }
    cover(survey, seen, scope);
}

fn events_of_removed(seen: &Observation) -> BTreeMap<&str, Vec<Event>> {
    let mut removed: BTreeMap<&str, Vec<Event>> = BTreeMap::new();
    let ids: HashSet<&str> = seen.statuses.iter().map(|status| status.container.id.as_str()).collect();
    let unread = names(&seen.unread);
    for event in seen.events.iter().flatten() {
        let Some((id, name)) = event.container() else { continue };
        if !ids.contains(id) && !unread.contains(name) {
            removed.entry(name).or_default().push(event.clone());
        }
    }
    removed
}

fn names(failures: &[(String, Error)]) -> HashSet<&str> {
    failures.iter().map(|(name, _)| name.as_str()).collect()
}

fn finding(name: &str, host: &str, trouble: Trouble, ended: Option<Timestamp>) -> Finding {
    Finding {
        severity: trouble.severity,
        topic: Topic::container(name),
        origin: if trouble.kind == Kind::OutOfMemory { Origin::ContainerOomKill } else { Origin::Measured },
        host: Some(host.to_owned()),
        subject: format!("container {name}"),
        evidence: trouble.evidence,
        since: trouble.since.map(whole_second),
        ended: ended.map(whole_second),
        next: match trouble.kind {
            Kind::Crash if ended.is_none() => call("get_logs", &[("container", name)]),
            _ => call("inspect_docker_container", &[("name", name)]),
        },
    }
}

/// Says what was read, and what was not.
fn cover(survey: &mut Survey, seen: &Observation, scope: &Scope) {
    let remembers_from = seen.remembers_from();
    let memory = remembers_from.map_or_else(
        || "it remembers no events".to_owned(),
        |from| format!("its events reach back only to {}", whole_second(from)),
    );
    match &seen.events {
        Err(error) if scope.wants_history => survey.failed(NAME, error),
        Err(_) => survey.notes.extend(seen.events_note()),
        Ok(_) if scope.wants_history && remembers_from.is_none_or(|from| from > scope.window.start) => {
            survey.notes.push(format!("Docker keeps little history: {memory}. Before that, only each container's last start and exit are known."));
        }
        Ok(_) => {}
    }
    let knows_period = remembers_from.is_some_and(|from| from <= scope.window.end)
        || survey.findings.iter().any(|finding| finding.severity > Severity::Info);
    if scope.wants_present || knows_period {
        survey.checked(NAME, text::count(seen.statuses.len(), "container"));
    } else if seen.events.is_ok() {
        survey.absent(NAME, format!("keeps no history of that period: {memory}"));
    }

    if let Some(problem) = gap("could not describe", &seen.unread) {
        survey.failed(NAME, &Error::service(NAME, problem));
    }
    if let Some(problem) = gap("could not measure", &seen.unmeasured) {
        let unmeasured = names(&seen.unmeasured);
        let is_unmeasured = |status: &&ContainerStatus| unmeasured.contains(status.container.name());
        // Without a CPU limit there is no throttling to miss.
        if seen.statuses.iter().filter(is_unmeasured).any(|status| status.details.cpu_limit().is_some()) {
            survey.failed(NAME, &Error::service(NAME, problem));
        } else {
            survey.notes.push(format!("{NAME} {problem}"));
        }
    }
}

//! Docker's part of `diagnose`.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use mcp_common::duration::whole_second;
use mcp_common::{Error, text};
use tokio::time::Instant;

use super::client::{Docker, NAME};
use super::events::Event;
use super::history::episode;
use super::observe::{Measure, Observation, Plan, consumers, gap, observe};
use super::sighting::Sighting;
use super::trouble::{Judge, Kind, Trouble};
use crate::survey::{Consumer, Finding, Origin, Scope, Survey, Surveyor, Topic, call};

impl Surveyor for Docker {
    fn survey<'a>(&'a self, scope: &'a Scope) -> BoxFuture<'a, Survey> {
        Box::pin(async move {
            let (mut survey, began) = (Survey::default(), Instant::now());
            let list = async {
                let Some(engine) = self.engine_if_present().await? else { return Ok(None) };
                Ok(Some((engine.containers().await?, engine)))
            };
            match scope.ask(NAME, list).await {
                Ok(Some((containers, engine))) => {
                    let patience = Duration::from_secs_f64(scope.thresholds.source_timeout_seconds)
                        .saturating_sub(began.elapsed());
                    let measure = if scope.wants_present { Measure::Limited } else { Measure::None };
                    let plan = Plan { now: scope.now, window: scope.window, measure, patience };
                    report(&mut survey, &observe(&engine, containers, &plan).await, &engine.host(), scope);
                }
                Ok(None) => survey.absent(NAME, self.why_absent()),
                Err(error) => survey.failed(NAME, &error),
            }
            survey
        })
    }

    fn consumers<'a>(&'a self, scope: &'a Scope) -> BoxFuture<'a, Vec<Consumer>> {
        Box::pin(async move {
            if !scope.wants_present {
                return Vec::new();
            }
            // The survey reports an engine that fails.
            let Ok(Some(engine)) = scope.ask(NAME, self.engine_if_present()).await else { return Vec::new() };
            consumers(&engine, Duration::from_secs_f64(scope.thresholds.source_timeout_seconds))
                .await
                .unwrap_or_default()
        })
    }
}

fn report(survey: &mut Survey, seen: &Observation, host: &str, scope: &Scope) {
    survey.only_host = Some(host.to_owned());
    let judge = Judge { now: scope.now, recent_from: scope.window.start, thresholds: &scope.thresholds };
    let past = |events: &[Event], sighting: Option<&Sighting>| {
        let episode =
            scope.wants_history.then(|| episode(events, sighting, scope.window, scope.thresholds.crash_loop_restarts));
        episode.flatten().map(|(trouble, last)| (trouble, Some(last)))
    };
    let mut older = Vec::new();
    for sighting in &seen.sightings {
        let name = sighting.container.name();
        let present = judge.trouble(sighting).filter(|_| scope.wants_present).map(|trouble| (trouble, None));
        older.extend(present.as_ref().filter(|(trouble, _)| trouble.may_be_older(sighting)).map(|_| name));
        let found = present.or_else(|| past(&sighting.events, Some(sighting)));
        survey.findings.extend(found.map(|(trouble, ended)| finding(name, host, trouble, ended)));
    }
    if !older.is_empty() {
        let names = text::list(older);
        survey.notes.push(format!(
            "Read `since` as \"since at least\" for {}: earlier restarts have no date.",
            text::truncate(&names, 120)
        ));
    }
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
    let ids: HashSet<&str> = seen.sightings.iter().map(|sighting| sighting.container.id.as_str()).collect();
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
        topic: Topic::Container(name.to_owned()),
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
    let knows_period = remembers_from.is_some_and(|from| from <= scope.window.end) || !survey.findings.is_empty();
    if scope.wants_present || knows_period {
        survey.checked(NAME, text::count(seen.sightings.len(), "container"));
    } else if seen.events.is_ok() {
        survey.absent(NAME, format!("keeps no history of that period: {memory}"));
    }

    if let Some(problem) = gap("could not describe", &seen.unread) {
        survey.failed(NAME, &Error::service(NAME, problem));
    }
    if let Some(problem) = gap("could not measure", &seen.unmeasured) {
        let unmeasured = names(&seen.unmeasured);
        let is_unmeasured = |sighting: &&Sighting| unmeasured.contains(sighting.container.name());
        // Without a CPU limit there is no throttling to miss.
        if seen.sightings.iter().filter(is_unmeasured).any(|sighting| sighting.cpu_limit().is_some()) {
            survey.failed(NAME, &Error::service(NAME, problem));
        } else {
            survey.notes.push(format!("{NAME} {problem}"));
        }
    }
}

//! What is wrong with a container now. Several symptoms make one trouble.

use jiff::{SignedDuration, Timestamp};
use mcp_common::{duration, text};

use super::container::State;
use super::events::{self, Exit};
use super::sighting::{Sighting, quote};
use crate::survey::Severity;
use crate::thresholds::Thresholds;

/// A container that has stayed up this long is no longer in a loop.
const SETTLED: SignedDuration = SignedDuration::from_mins(10);
/// The engine's own measure of a start that did not succeed.
const FAILED_START: SignedDuration = SignedDuration::from_secs(10);
/// Restarts that are further apart than this, on average, are no loop.
const SLOWEST_LOOP: SignedDuration = SignedDuration::from_hours(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    OutOfMemory,
    Crash,
    Other,
}

#[derive(Clone, Debug)]
pub(super) struct Trouble {
    pub severity: Severity,
    pub kind: Kind,
    pub evidence: String,
    pub since: Option<Timestamp>,
}

impl Trouble {
    /// A loop with more restarts than there are exits on record since its known beginning.
    pub(super) fn may_be_older(&self, seen: &Sighting) -> bool {
        let dated = events::exits(&seen.events).iter().filter(|exit| Some(exit.at) >= self.since).count();
        self.severity == Severity::Critical && self.kind != Kind::Other && seen.details.restart_count as usize > dated
    }
}

pub(super) struct Judge<'a> {
    pub now: Timestamp,
    /// What ended before this no longer counts.
    pub recent_from: Timestamp,
    pub thresholds: &'a Thresholds,
}

impl Judge<'_> {
    pub(super) fn trouble(&self, seen: &Sighting) -> Option<Trouble> {
        let ending = self.failed_start(seen).or_else(|| self.crash(seen)).or_else(|| self.lost_process(seen));
        [ending, unhealthy(seen), self.throttled(seen)].into_iter().flatten().reduce(|first, next| Trouble {
            severity: first.severity.max(next.severity),
            evidence: format!("{}; {}", first.evidence, next.evidence),
            since: first.since.or(next.since),
            ..first
        })
    }

    fn failed_start(&self, seen: &Sighting) -> Option<Trouble> {
        let run = &seen.details.state;
        let at = run.finished_at.unwrap_or(seen.details.created);
        let evidence = match seen.state() {
            State::Dead => "dead: Docker could not remove it".to_owned(),
            // The start of an engine's message is the chain of programs that passed it on.
            State::Created | State::Exited if !run.error.is_empty() && at >= self.recent_from => {
                format!("could not start: {}", quote(run.error.rsplit("container process: ").next()?))
            }
            _ => return None,
        };
        Some(Trouble { severity: Severity::Warning, kind: Kind::Other, evidence, since: Some(at) })
    }

    fn crash(&self, seen: &Sighting) -> Option<Trouble> {
        let exit = seen.last_exit().filter(|exit| !exit.on_request)?;
        if exit.at < self.recent_from && seen.state() != State::Restarting {
            return None;
        }
        let (cause, is_loop) = (seen.explain(exit), self.is_loop(seen, exit));
        let restarts = text::count(seen.details.restart_count as usize, "restart");
        let state = seen
            .up_since()
            .map_or_else(|| "waiting to restart".to_owned(), |start| format!("up {}", age(start, self.now)));
        let (severity, evidence) = if !exit.is_crash() {
            // A worker may be meant to finish and be started again, but not at once.
            (is_loop && is_brief(exit))
                .then(|| (Severity::Warning, format!("restart loop ({restarts}, {state}): {cause} at once")))?
        } else if is_loop {
            (Severity::Critical, format!("crash loop ({restarts}, {state}): {cause}"))
        } else if seen.state().is_active() {
            (Severity::Warning, format!("crashed {} ago ({restarts} in all, {state}): {cause}", age(exit.at, self.now)))
        } else if seen.details.restart_count > 0 {
            (Severity::Critical, format!("down, given up after {restarts}: {cause}"))
        } else {
            (if exit.out_of_memory { Severity::Critical } else { Severity::Warning }, format!("down: {cause}"))
        };
        let first = self.recent_exits(seen).first().filter(|_| is_loop).map_or(exit.at, |first| first.at);
        let kind = if exit.out_of_memory { Kind::OutOfMemory } else { Kind::Crash };
        Some(Trouble { severity, kind, evidence, since: Some(first) })
    }

    /// The count of restarts has no dates, so something else must show that they come close together.
    fn is_loop(&self, seen: &Sighting, last: Exit) -> bool {
        let restarts = seen.details.restart_count;
        let is_unsettled = seen.state() == State::Restarting
            || seen.up_since().is_some_and(|start| self.now.duration_since(start) < SETTLED);
        let life = self.now.duration_since(seen.details.created);
        let is_frequent = is_brief(last)
            || self.recent_exits(seen).len() >= 2
            || life.as_secs() <= SLOWEST_LOOP.as_secs() * i64::from(restarts);
        restarts >= self.thresholds.crash_loop_restarts && is_unsettled && is_frequent
    }

    fn recent_exits(&self, seen: &Sighting) -> Vec<Exit> {
        let is_recent = |exit: &Exit| !exit.on_request && self.now.duration_since(exit.at) <= SLOWEST_LOOP;
        events::exits(&seen.events).into_iter().filter(is_recent).collect()
    }

    /// The kernel killed one of its processes, and the main one lived on.
    fn lost_process(&self, seen: &Sighting) -> Option<Trouble> {
        let start = seen.up_since()?;
        let kill = seen.events.iter().map(|event| (event.action == "oom", event.time())).rfind(|(is_oom, _)| *is_oom);
        let at = kill.map(|(_, at)| at).filter(|at| *at >= start.max(self.recent_from));
        let is_flagged = seen.details.state.oom_killed && seen.details.restart_count == 0 && start >= self.recent_from;
        (at.is_some() || is_flagged).then(|| Trouble {
            severity: Severity::Warning,
            kind: Kind::OutOfMemory,
            evidence: "still running, but one of its processes was killed for lack of memory (OOM)".to_owned(),
            since: at,
        })
    }

    /// Now, and also since it started or at a second look, so that neither one busy second nor a busy start counts.
    fn throttled(&self, seen: &Sighting) -> Option<Trouble> {
        let (now, overall) = seen.usage.throttled_percent.zip(seen.usage.throttled_since_start_percent)?;
        let limit = seen.cpu_limit().map(|cores| format!(" of {cores} CPU")).unwrap_or_default();
        let (least, is_new) = (self.thresholds.throttled_percent, overall < self.thresholds.throttled_percent);
        let doubt = if is_new { ", so it began lately or is a long burst" } else { "" };
        (now > 0.0 && now >= least && (!is_new || seen.usage.stays_throttled())).then(|| Trouble {
            severity: Severity::Warning,
            kind: Kind::Other,
            evidence: format!(
                "CPU throttled by its limit{limit}: {now:.0}% of periods now, {overall:.0}% since it started{doubt}"
            ),
            since: None,
        })
    }
}

fn unhealthy(seen: &Sighting) -> Option<Trouble> {
    let health = seen.health().filter(|health| health.status == "unhealthy")?;
    let said = health.log.last().map(|probe| match quote(&probe.output) {
        output if output.is_empty() => format!(": exit code {}, no output", probe.exit_code),
        output => format!(": {output}"),
    });
    let failures = text::count(health.failing_streak as usize, "failed probe");
    Some(Trouble {
        severity: Severity::Critical,
        kind: Kind::Other,
        evidence: format!("unhealthy, {failures} in a row{}", said.unwrap_or_default()),
        since: seen.events.iter().rfind(|event| event.turned_unhealthy()).map(events::Event::time),
    })
}

fn is_brief(exit: Exit) -> bool {
    exit.lasted.is_some_and(|lasted| lasted < FAILED_START)
}

/// "7s", "3d 4h"
pub(super) fn age(then: Timestamp, now: Timestamp) -> String {
    duration::describe(std::time::Duration::from_secs(now.duration_since(then).as_secs().max(1).unsigned_abs()))
}

#[cfg(test)]
mod tests;

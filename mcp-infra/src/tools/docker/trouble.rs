//! What is wrong with a container now. Several symptoms make one trouble.

use jiff::{SignedDuration, Timestamp};
use mcp_common::text;

use super::onset::{Onset, SLOWEST_LOOP};
use super::status::ContainerStatus;
use crate::model::logs::last_output::quote;
use crate::model::survey::Severity;
use crate::model::thresholds::Thresholds;
use crate::model::time::age;
use crate::sources::docker::container::State;
use crate::sources::docker::details::Health;
use crate::sources::docker::events::{self, Event};
use crate::sources::docker::exit::{Cause, Exit, SIGKILL};

/// A container that has stayed up this long is no longer in a loop.
pub(super) const SETTLED: SignedDuration = SignedDuration::from_mins(10);
/// The engine's own measure of a start that did not succeed.
const FAILED_START: SignedDuration = SignedDuration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    OutOfMemory,
    Crash,
    Other,
}

#[derive(Clone, Debug)]
pub(super) struct Trouble {
    pub severity: Severity,
    pub kind: Kind,
    /// The few words that `evidence` opens with: "crash loop".
    pub headline: String,
    pub evidence: String,
    /// `evidence` says how the last run ended.
    pub explains_last_exit: bool,
    pub since: Option<Timestamp>,
    /// For a state that goes on, as against something that happened: a time by which it had begun.
    pub begun_by: Option<Timestamp>,
    /// Of a loop.
    pub restarts: Option<Onset>,
}

impl Trouble {
    pub(super) fn event(severity: Severity, kind: Kind, headline: impl Into<String>, at: Option<Timestamp>) -> Self {
        let headline = headline.into();
        Self {
            severity,
            kind,
            evidence: headline.clone(),
            headline,
            explains_last_exit: false,
            since: at,
            begun_by: None,
            restarts: None,
        }
    }

    fn state(severity: Severity, kind: Kind, headline: &str, since: Option<Timestamp>) -> Self {
        Self { begun_by: since, ..Self::event(severity, kind, headline, since) }
    }

    fn followed_by(self, details: &str) -> Self {
        Self { evidence: self.evidence + details, ..self }
    }

    fn about_last_exit(self) -> Self {
        Self { explains_last_exit: true, ..self }
    }

    /// Otherwise it is an unexplained exit that looks like a stop, which is named and not counted.
    pub(super) fn is_problem(&self) -> bool {
        self.severity > Severity::Info
    }
}

pub(super) struct Judge<'a> {
    pub now: Timestamp,
    /// What ended before this no longer counts, and nor does the failure of a one-off job.
    pub recent_from: Timestamp,
    /// For a question about the past: only what had begun by then, and still goes on, counts.
    pub past_until: Option<Timestamp>,
    pub thresholds: &'a Thresholds,
}

impl Judge<'_> {
    pub(crate) fn trouble(&self, seen: &ContainerStatus) -> Option<Trouble> {
        let ending = if seen.state().is_active() {
            self.restarted(seen).or_else(|| self.lost_process(seen))
        } else {
            self.stopped(seen)
        };
        let was_so_then =
            |symptom: &Trouble| self.past_until.is_none_or(|until| symptom.begun_by.is_some_and(|by| by <= until));
        let symptoms = [ending, paused(seen), unhealthy(seen), self.throttled(seen)];
        symptoms.into_iter().flatten().filter(was_so_then).reduce(|first, next| Trouble {
            severity: first.severity.max(next.severity),
            evidence: format!("{}; {}", first.evidence, next.evidence),
            since: first.since.into_iter().chain(next.since).min(),
            ..first
        })
    }

    /// A service is down until it runs again. A job's failure counts only while it is recent.
    fn stopped(&self, seen: &ContainerStatus) -> Option<Trouble> {
        if seen.state() == State::Dead {
            let since = seen.details.state.finished_at.or(Some(seen.details.created));
            return Some(
                Trouble::state(Severity::Warning, Kind::Other, "dead", since)
                    .followed_by(": Docker could not remove it"),
            );
        }
        let trouble = failed_start(seen).or_else(|| self.bad_exit(seen)).or_else(|| left_down(seen))?;
        (seen.is_meant_to_run() || trouble.since >= Some(self.recent_from)).then_some(trouble)
    }

    fn bad_exit(&self, seen: &ContainerStatus) -> Option<Trouble> {
        let exit = seen.last_exit()?;
        let (cause, since) = (seen.explain(exit), Some(exit.at));
        if exit.cause == Cause::Unknown {
            // SIGTERM and SIGINT ask a program to end. SIGKILL is also how one is lost.
            let is_like_a_stop = exit.code != Some(SIGKILL) || seen.stopped_with_project;
            let severity = if is_like_a_stop { Severity::Info } else { Severity::Warning };
            let code = exit.code.map(|code| format!(" with code {code}")).unwrap_or_default();
            let trouble = Trouble::state(severity, Kind::Other, &format!("unexplained exit{code}"), since);
            return Some(Trouble { evidence: cause, ..trouble }.about_last_exit());
        }
        let severity = if exit.out_of_memory { Severity::Critical } else { severity_when_down(seen) };
        // A kill before the period explains none of the host's within it.
        let kind = if exit.out_of_memory && exit.at < self.recent_from { Kind::Other } else { kind_of(exit) };
        let down = Trouble::state(severity, kind, "down", since).about_last_exit();
        exit.is_crash().then(|| match seen.details.restart_count as usize {
            0 => down.followed_by(&format!(": {cause}")),
            restarts => Trouble {
                begun_by: Some(Onset::of(seen, exit, self.now).reach),
                ..down.followed_by(&format!(", given up after {}: {cause}", text::count(restarts, "restart")))
            },
        })
    }

    fn restarted(&self, seen: &ContainerStatus) -> Option<Trouble> {
        let exit = seen.last_exit().filter(|exit| exit.cause == Cause::Own)?;
        let (cause, kind) = (seen.explain(exit), kind_of(exit));
        let restarts = text::count(seen.details.restart_count as usize, "restart");
        let state = seen
            .up_since()
            .map_or_else(|| "waiting to restart".to_owned(), |start| format!("up {}", age(start, self.now)));
        if !self.is_loop(seen, exit) {
            let is_recent_crash = exit.at >= self.recent_from || seen.state() == State::Restarting;
            let crash = Trouble::event(
                Severity::Warning,
                kind,
                format!("crashed {} ago", age(exit.at, self.now)),
                Some(exit.at),
            );
            return (exit.is_crash() && is_recent_crash)
                .then(|| crash.followed_by(&format!(" ({restarts} in all, {state}): {cause}")).about_last_exit());
        }
        let (severity, headline, how_soon) = if exit.is_crash() {
            (Severity::Critical, "crash loop", "")
        } else {
            // A worker may be meant to finish and be started again, but not at once.
            is_brief(exit).then_some((Severity::Warning, "restart loop", " at once"))?
        };
        let onset = Onset::of(seen, exit, self.now);
        let trouble = Trouble::event(severity, kind, headline, Some(onset.since))
            .followed_by(&format!(" ({restarts}, {state}): {cause}{how_soon}"));
        Some(Trouble { begun_by: Some(onset.reach), restarts: Some(onset), ..trouble.about_last_exit() })
    }

    /// The count of restarts has no dates, so something else must show that they come close together.
    fn is_loop(&self, seen: &ContainerStatus, last: Exit) -> bool {
        let restarts = seen.details.restart_count;
        let is_unsettled = seen.state() == State::Restarting
            || seen.up_since().is_some_and(|start| self.now.duration_since(start) < SETTLED);
        let life = self.now.duration_since(seen.details.created);
        let is_recent = |exit: &&Exit| exit.cause == Cause::Own && self.now.duration_since(exit.at) <= SLOWEST_LOOP;
        let is_frequent = is_brief(last)
            || events::exits(&seen.events).iter().filter(is_recent).count() >= 2
            || life.as_secs() <= SLOWEST_LOOP.as_secs() * i64::from(restarts);
        restarts >= self.thresholds.crash_loop_restarts && is_unsettled && is_frequent
    }

    /// The kernel killed one of its processes, and the main one lived on.
    fn lost_process(&self, seen: &ContainerStatus) -> Option<Trouble> {
        let start = seen.up_since()?;
        let at = last_event(seen, |event| event.action == "oom").filter(|at| *at >= start.max(self.recent_from));
        let is_flagged = seen.details.state.oom_killed && seen.details.restart_count == 0 && start >= self.recent_from;
        let details = ", but one of its processes was killed for lack of memory (OOM)";
        (at.is_some() || is_flagged)
            .then(|| Trouble::event(Severity::Warning, Kind::OutOfMemory, "still running", at).followed_by(details))
    }

    /// Now, and also since it started or at a second look, so that neither one busy second nor a busy start counts.
    fn throttled(&self, seen: &ContainerStatus) -> Option<Trouble> {
        let usage = seen.usage;
        let limit = seen.details.cpu_limit().map(|cores| format!(" of {cores} CPU")).unwrap_or_default();
        let (verb, figures) =
            if let Some((now, overall)) = usage.throttled_percent.zip(usage.throttled_since_start_percent) {
                let (least, is_new) = (self.thresholds.throttled_percent, overall < self.thresholds.throttled_percent);
                let doubt = if is_new { ", so it began lately or is a long burst" } else { "" };
                (now > 0.0 && now >= least && (!is_new || usage.stays_pinned)).then(|| {
                    ("throttled by", format!(": {now:.0}% of periods now, {overall:.0}% since it started{doubt}"))
                })?
            } else {
                let used = usage.cpu_percent.filter(|_| usage.stays_pinned);
                used.map(|percent| ("held at", format!(": {percent:.0}% of a core, in two looks")))?
            };
        Some(
            Trouble::event(Severity::Warning, Kind::Other, format!("CPU {verb} its limit{limit}"), None)
                .followed_by(&figures),
        )
    }
}

fn severity_when_down(seen: &ContainerStatus) -> Severity {
    if seen.is_meant_to_run() { Severity::Critical } else { Severity::Warning }
}

fn kind_of(exit: Exit) -> Kind {
    if exit.out_of_memory { Kind::OutOfMemory } else { Kind::Crash }
}

fn failed_start(seen: &ContainerStatus) -> Option<Trouble> {
    let run = &seen.details.state;
    // The start of an engine's message is the chain of programs that passed it on.
    let why = run.error.rsplit("container process: ").next().filter(|why| !why.is_empty())?;
    let since = run.finished_at.unwrap_or(seen.details.created);
    matches!(seen.state(), State::Created | State::Exited).then(|| {
        Trouble::state(severity_when_down(seen), Kind::Other, "could not start", Some(since))
            .followed_by(&format!(": {}", quote(why)))
    })
}

/// Podman has no daemon that starts containers after a reboot.
fn left_down(seen: &ContainerStatus) -> Option<Trouble> {
    let (run, exit) = (&seen.details.state, seen.last_exit());
    let should_run = seen.details.is_due_a_restart() || exit.is_none() && seen.is_meant_to_run();
    let details = ": nobody stopped it, and Podman has not started it again, as after a reboot";
    (seen.state() == State::Exited && run.stopped_by_user == Some(false) && should_run)
        .then(|| Trouble::state(Severity::Critical, Kind::Other, "down", exit.map(|exit| exit.at)).followed_by(details))
}

fn paused(seen: &ContainerStatus) -> Option<Trouble> {
    let since = last_event(seen, |event| event.action == "pause");
    let details = ": its processes are frozen until it is unpaused";
    (seen.state() == State::Paused).then(|| Trouble {
        // With no event of its own, it is older than all that are left.
        begun_by: since.or(seen.events_from),
        ..Trouble::state(Severity::Warning, Kind::Other, "paused", since).followed_by(details)
    })
}

fn unhealthy(seen: &ContainerStatus) -> Option<Trouble> {
    let health = seen.health().filter(|health| health.status == "unhealthy")?;
    let said = health.log.last().map(|probe| match quote(&probe.output) {
        output if output.is_empty() => format!(": exit code {}, no output", probe.exit_code),
        output => format!(": {output}"),
    });
    let failures = text::count(health.failing_streak as usize, "failed probe");
    let details = format!(", {failures} in a row{}", said.unwrap_or_default());
    let since = last_event(seen, Event::turned_unhealthy).or_else(|| first_failed_probe(health).max(seen.up_since()));
    Some(Trouble::state(Severity::Critical, Kind::Other, "unhealthy", since).followed_by(&details))
}

/// Counted back from the last few probes, which are all that the engine keeps. The slowest sets the pace.
fn first_failed_probe(health: &Health) -> Option<Timestamp> {
    let starts: Vec<Timestamp> = health.log.iter().filter_map(|probe| probe.start).collect();
    let pace = starts.iter().zip(starts.iter().skip(1)).map(|(earlier, later)| later.duration_since(*earlier)).max()?;
    let earlier_probes = i32::try_from(health.failing_streak.saturating_sub(1)).ok()?;
    starts.last()?.checked_sub(pace.checked_mul(earlier_probes)?).ok()
}

fn last_event(seen: &ContainerStatus, is_it: impl Fn(&Event) -> bool) -> Option<Timestamp> {
    seen.events.iter().rfind(|event| is_it(event)).map(Event::time)
}

fn is_brief(exit: Exit) -> bool {
    exit.lasted.is_some_and(|lasted| lasted < FAILED_START)
}

#[cfg(test)]
mod tests;

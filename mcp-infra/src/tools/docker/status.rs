//! A container's state, usage and events together, and how its last run ended.

use jiff::Timestamp;

use crate::model::logs::last_output::LastOutput;
use crate::sources::docker::container::{Container, State};
use crate::sources::docker::details::{Details, Health};
use crate::sources::docker::events::{self, Event, SAME_MOMENT};
use crate::sources::docker::exit::{Cause, Exit, SIGKILL};
use crate::sources::docker::usage::Usage;

pub(super) struct ContainerStatus {
    pub container: Container,
    pub details: Details,
    pub usage: Usage,
    /// Its own, oldest first.
    pub events: Vec<Event>,
    /// The time of the oldest event that the engine remembers, of any container.
    pub events_from: Option<Timestamp>,
    pub last_output: Option<LastOutput>,
    /// Its whole Compose project stopped when it did.
    pub stopped_with_project: bool,
}

impl ContainerStatus {
    pub(crate) fn state(&self) -> State {
        self.details.state.status
    }

    /// Only while it runs: a stopped or paused container reads "unhealthy" whatever it was.
    pub(crate) fn health(&self) -> Option<&Health> {
        self.details.state.health.as_ref().filter(|health| self.state() == State::Running && !health.status.is_empty())
    }

    pub(super) fn memory_limit(&self) -> Option<u64> {
        Some(self.details.host_config.memory).filter(|limit| *limit > 0)
    }

    pub(super) fn is_meant_to_run(&self) -> bool {
        is_meant_to_run(&self.container, &self.details)
    }

    /// The start of the run that is going on.
    pub(super) fn up_since(&self) -> Option<Timestamp> {
        self.details.state.started_at.filter(|_| self.details.is_up())
    }

    /// The container's own record, completed from the events while the engine still has them.
    pub(super) fn last_exit(&self) -> Option<Exit> {
        let (run, at) = (&self.details.state, self.details.state.finished_at?);
        let seen =
            events::exits(&self.events).into_iter().rfind(|exit| exit.at.duration_since(at).abs() <= SAME_MOMENT);
        if self.details.is_up() {
            // A start by hand resets the count, and wipes what is known of the exit before it.
            let was_automatic = self.details.restart_count > 0;
            let cause = if was_automatic { Cause::Own } else { Cause::Unknown };
            let exit = seen.unwrap_or(Exit { at, code: None, lasted: None, out_of_memory: false, cause });
            let is_flagged = run.oom_killed && was_automatic && exit.code.is_none_or(|code| code == SIGKILL);
            let cause = if exit.cause == Cause::Unknown { cause } else { exit.cause };
            return Some(Exit { at, out_of_memory: exit.out_of_memory || is_flagged, cause, ..exit });
        }
        let lasted = run.started_at.map(|start| at.duration_since(start));
        if lasted.is_some_and(|lasted| lasted < -SAME_MOMENT) {
            // The record is of an earlier run: Podman writes none when the machine goes down.
            return None;
        }
        let code = Some(run.exit_code);
        let out_of_memory = run.oom_killed && run.exit_code != 0 || seen.is_some_and(|exit| exit.out_of_memory);
        let cause = match (run.stopped_by_user, seen) {
            _ if self.state() == State::Restarting || !run.error.is_empty() => Cause::Own,
            (Some(true), _) => Cause::Request,
            (Some(false), _) => Cause::without_request(code),
            // Only a request keeps Docker from following its policy.
            _ if self.details.is_due_a_restart() => Cause::Request,
            (None, Some(exit)) if exit.cause != Cause::Unknown => exit.cause,
            (None, _) => Cause::without_record(code, out_of_memory),
        };
        Some(Exit { at, code, lasted, out_of_memory, cause })
    }

    /// "exited with code 3; last error: no config"
    pub(crate) fn explain(&self, exit: Exit) -> String {
        let mut parts = vec![exit.describe()];
        if exit.out_of_memory && exit.is_crash() {
            let limit = self.memory_limit().map(|limit| format!("its limit is {}", crate::model::units::bytes(limit)));
            parts.push(limit.unwrap_or_else(|| "it has no limit of its own".to_owned()));
        }
        if exit.cause == Cause::Unknown && self.stopped_with_project {
            parts.push("its whole project stopped then, as with `compose stop`".to_owned());
        }
        match &self.last_output {
            Some(words) if exit.is_crash() && words.is_error => parts.push(format!("last error: {}", words.line)),
            Some(words) if exit.is_crash() && !exit.out_of_memory => parts.push(format!("last line: {}", words.line)),
            _ => {}
        }
        parts.join("; ")
    }
}

/// A service, as against a one-off job.
pub(super) fn is_meant_to_run(container: &Container, details: &Details) -> bool {
    details.has_restart_policy() || container.is_compose_service()
}

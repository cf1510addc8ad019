//! All that is known of one container, and what it says about how its last run ended.

use jiff::Timestamp;

use super::container::{Container, Details, Health, State};
use super::events::{self, Event, Exit, SAME_MOMENT};
use super::usage::Usage;
use crate::wording::one_line;

/// SIGINT, SIGKILL and SIGTERM: what Ctrl-C and `docker stop` leave behind.
const STOP_CODES: [i64; 3] = [130, 137, 143];
const DEFAULT_CPU_PERIOD: u64 = 100_000;
const LONGEST_QUOTE: usize = 140;
const ERROR_WORDS: [&str; 12] = [
    "error",
    "fatal",
    "panic",
    "exception",
    "fail",
    "emerg",
    "denied",
    "refused",
    "cannot",
    "can't",
    "unable",
    "not found",
];

pub(super) struct Sighting {
    pub container: Container,
    pub details: Details,
    pub usage: Usage,
    /// Its own, oldest first.
    pub events: Vec<Event>,
    pub last_words: Option<LastWords>,
}

impl Sighting {
    pub(super) fn state(&self) -> State {
        self.details.state.status
    }

    /// Only while it runs: a stopped or paused container reads "unhealthy" whatever it was.
    pub(super) fn health(&self) -> Option<&Health> {
        self.details.state.health.as_ref().filter(|health| self.state() == State::Running && !health.status.is_empty())
    }

    pub(super) fn memory_limit(&self) -> Option<u64> {
        Some(self.details.host_config.memory).filter(|limit| *limit > 0)
    }

    /// In cores.
    pub(super) fn cpu_limit(&self) -> Option<f64> {
        cpu_limit(&self.details)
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
            let unseen = Exit { at, code: None, lasted: None, out_of_memory: false, on_request: !was_automatic };
            let exit = seen.unwrap_or(unseen);
            return Some(Exit { at, out_of_memory: exit.out_of_memory || run.oom_killed && was_automatic, ..exit });
        }
        let out_of_memory = run.oom_killed && run.exit_code != 0 || seen.is_some_and(|exit| exit.out_of_memory);
        let would_restart =
            matches!(self.details.host_config.restart_policy.name.as_str(), "always" | "unless-stopped");
        let looks_stopped = STOP_CODES.contains(&run.exit_code) && !out_of_memory;
        let on_request = self.state() != State::Restarting
            && run.error.is_empty()
            && (would_restart || seen.map_or(looks_stopped, |exit| exit.on_request || run.exit_code == STOP_CODES[0]));
        let lasted = run.started_at.map(|start| at.duration_since(start));
        Some(Exit { at, code: Some(run.exit_code), lasted, out_of_memory, on_request })
    }

    /// "exited with code 3; last error: no config"
    pub(super) fn explain(&self, exit: Exit) -> String {
        let mut parts = vec![exit.describe()];
        if exit.out_of_memory && !exit.on_request {
            let limit = self.memory_limit().map(|limit| format!("its limit is {}", crate::units::bytes(limit)));
            parts.push(limit.unwrap_or_else(|| "it has no limit of its own".to_owned()));
        }
        match &self.last_words {
            Some(words) if exit.is_crash() && words.is_error => parts.push(format!("last error: {}", words.line)),
            Some(words) if exit.is_crash() && !exit.out_of_memory => parts.push(format!("last line: {}", words.line)),
            _ => {}
        }
        parts.join("; ")
    }
}

pub(super) fn cpu_limit(details: &Details) -> Option<f64> {
    let limits = &details.host_config;
    let period = if limits.cpu_period == 0 { DEFAULT_CPU_PERIOD } else { limits.cpu_period };
    [limits.nano_cpus as f64 / 1e9, limits.cpu_quota as f64 / period as f64].into_iter().find(|cores| *cores > 0.0)
}

/// The line of a log that best says why a run ended.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct LastWords {
    line: String,
    is_error: bool,
}

impl LastWords {
    /// From a run's last lines, oldest first.
    pub(super) fn choose<'a>(mut lines: impl DoubleEndedIterator<Item = &'a String> + Clone) -> Option<Self> {
        let names_an_error = |line: &&String| {
            let lower = line.to_lowercase();
            // A stack trace's frames are indented, and often have such a word in a name.
            !line.starts_with('\t') && !line.starts_with("  ") && ERROR_WORDS.iter().any(|word| lower.contains(word))
        };
        let error = lines.clone().rfind(names_an_error);
        let line = error.or_else(|| lines.rfind(|line| !line.trim().is_empty()))?;
        Some(Self { line: quote(line), is_error: error.is_some() })
    }
}

/// Text from a container as one short line, masked before it is cut.
pub(super) fn quote(said: &str) -> String {
    one_line(said, LONGEST_QUOTE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_error_is_preferred_to_the_last_line_and_to_stack_frames() {
        let chosen = |log: &str| {
            LastWords::choose(log.lines().map(str::to_owned).collect::<Vec<_>>().iter()).map(|words| words.line)
        };
        let trace = "error: old\nIOException: pg://app:hunter2@db\n\tat ErrorHandler.run\nbye";
        assert_eq!(chosen(trace).unwrap(), "IOException: pg://app:***@db");
        assert_eq!(chosen("starting\n\x1b[31mno config\x1b[0m\n \n").unwrap(), "no config");
        assert_eq!(chosen(""), None);
    }
}

//! The engine's short memory of what happened, and the exits that it shows.

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use super::container::or_default;

/// From the signal of a stop to the exit. `docker stop` waits 10 seconds unless told otherwise.
const LONGEST_STOP: SignedDuration = SignedDuration::from_mins(2);
/// The engine may record one moment's events in either order, and a little late.
pub(super) const SAME_MOMENT: SignedDuration = SignedDuration::from_secs(5);
/// HUP, USR1, USR2 and WINCH, which ask a program to reload.
const RELOAD_SIGNALS: [&str; 4] = ["1", "10", "12", "28"];

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Event {
    #[serde(rename = "Type")]
    kind: String,
    pub action: String,
    actor: Actor,
    #[serde(rename = "timeNano")]
    nanoseconds: i64,
}

#[derive(Clone, Debug, Deserialize)]
struct Actor {
    #[serde(rename = "ID", default)]
    id: String,
    #[serde(rename = "Attributes", default, deserialize_with = "or_default")]
    attributes: Attributes,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Attributes {
    name: String,
    exit_code: String,
    signal: String,
}

impl Event {
    pub(super) fn time(&self) -> Timestamp {
        Timestamp::from_nanosecond(self.nanoseconds.into()).unwrap_or_default()
    }

    /// The id and name of the container whose life it marks. Probes and commands run inside one do not.
    pub(super) fn container(&self) -> Option<(&str, &str)> {
        let action = self.action.split(':').next()?;
        let marks_life = ["start", "die", "oom", "kill", "stop", "pause", "unpause", "health_status"].contains(&action);
        (self.kind == "container" && marks_life).then_some((&self.actor.id, &self.actor.attributes.name))
    }

    pub(super) fn exit_code(&self) -> Option<i64> {
        self.actor.attributes.exit_code.parse().ok()
    }

    pub(super) fn turned_unhealthy(&self) -> bool {
        self.action == "health_status: unhealthy"
    }

    fn asks_to_stop(&self) -> bool {
        self.action == "kill" && !RELOAD_SIGNALS.contains(&self.actor.attributes.signal.as_str())
    }
}

/// The end of one run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Exit {
    pub at: Timestamp,
    /// The engine forgets it when the container starts again.
    pub code: Option<i64>,
    pub lasted: Option<SignedDuration>,
    pub out_of_memory: bool,
    /// By a person, a deployment, or the engine shutting down.
    pub on_request: bool,
}

impl Exit {
    pub(super) fn is_crash(self) -> bool {
        !self.on_request && (self.out_of_memory || self.code != Some(0))
    }

    /// "exited with code 3"
    pub(super) fn describe(self) -> String {
        match self.code {
            // The code of an OOM kill too.
            Some(137) if self.on_request && !self.out_of_memory => {
                "stopped on request (exit code 137, no OOM kill recorded)".to_owned()
            }
            Some(code) if self.on_request => format!("stopped on request (exit code {code})"),
            None if self.on_request => "stopped on request".to_owned(),
            _ if self.out_of_memory => "killed for lack of memory (OOM)".to_owned(),
            Some(code) => {
                let meaning = match code {
                    126 => " (command cannot be run)",
                    127 => " (command not found)",
                    134 => " (aborted)",
                    137 => " (SIGKILL)",
                    139 => " (segmentation fault)",
                    143 => " (SIGTERM)",
                    _ => "",
                };
                format!("exited with code {code}{meaning}")
            }
            None => "exited (Docker no longer knows the code)".to_owned(),
        }
    }
}

/// From one container's events, oldest first.
pub(super) fn exits(events: &[Event]) -> Vec<Exit> {
    let mut exits = Vec::new();
    for run in events.chunk_by(|_, next| next.action != "start") {
        let Some(death) = run.iter().find(|event| event.action == "die") else { continue };
        let (at, code) = (death.time(), death.exit_code());
        let within = |event: &Event, span: SignedDuration| at.duration_since(event.time()) <= span;
        exits.push(Exit {
            at,
            code,
            lasted: run.first().filter(|first| first.action == "start").map(|start| at.duration_since(start.time())),
            out_of_memory: code != Some(0)
                && run.iter().any(|event| event.action == "oom" && within(event, SAME_MOMENT)),
            on_request: run
                .iter()
                .any(|event| event.action == "stop" || event.asks_to_stop() && within(event, LONGEST_STOP)),
        });
    }
    exits
}

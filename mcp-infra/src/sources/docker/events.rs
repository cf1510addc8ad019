//! The engine's recent events, and the exits that they show.

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use super::details::or_default;
use super::exit::{Cause, Exit};

/// From the signal of a stop to the exit. `docker stop` waits 10 seconds unless told otherwise.
const LONGEST_STOP: SignedDuration = SignedDuration::from_mins(2);
/// The engine may record one moment's events in either order, and a little late.
pub(crate) const SAME_MOMENT: SignedDuration = SignedDuration::from_secs(5);
/// HUP, USR1, USR2 and WINCH, which ask a program to reload.
const RELOAD_SIGNALS: [&str; 4] = ["1", "10", "12", "28"];

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Event {
    #[serde(rename = "Type")]
    kind: String,
    pub action: String,
    actor: Actor,
    #[serde(rename = "timeNano")]
    nanoseconds: i64,
    /// Podman's. Docker has it in the action.
    pub health_status: Option<String>,
    /// Of a `die` on an engine that leaves `stop` events out: what its other events show.
    #[serde(skip)]
    pub cause: Option<Cause>,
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
    pub(crate) fn time(&self) -> Timestamp {
        Timestamp::from_nanosecond(self.nanoseconds.into()).unwrap_or_default()
    }

    /// The id of the container, image or network that it is about.
    pub(crate) fn subject(&self) -> &str {
        &self.actor.id
    }

    /// The id and name of the container whose life it marks. Probes and commands run inside one do not.
    pub(crate) fn container(&self) -> Option<(&str, &str)> {
        let action = self.action.split(':').next()?;
        let marks_life = ["start", "die", "oom", "kill", "stop", "pause", "unpause", "health_status"].contains(&action);
        (self.kind == "container" && marks_life).then_some((&self.actor.id, &self.actor.attributes.name))
    }

    pub(crate) fn exit_code(&self) -> Option<i64> {
        self.actor.attributes.exit_code.parse().ok()
    }

    pub(crate) fn turned_unhealthy(&self) -> bool {
        self.action == "health_status: unhealthy"
    }

    fn asks_to_stop(&self) -> bool {
        self.action == "kill" && !RELOAD_SIGNALS.contains(&self.actor.attributes.signal.as_str())
    }
}

/// From one container's events, oldest first.
pub(crate) fn exits(events: &[Event]) -> Vec<Exit> {
    let mut exits = Vec::new();
    for run in events.chunk_by(|_, next| next.action != "start") {
        let Some(death) = run.iter().find(|event| event.action == "die") else { continue };
        let (at, code) = (death.time(), death.exit_code());
        let within = |event: &Event, span: SignedDuration| at.duration_since(event.time()) <= span;
        let out_of_memory =
            code != Some(0) && run.iter().any(|event| event.action == "oom" && within(event, SAME_MOMENT));
        let is_request = |event: &Event| event.action == "stop" || event.asks_to_stop() && within(event, LONGEST_STOP);
        let cause = match death.cause {
            _ if run.iter().any(is_request) => Cause::Request,
            Some(Cause::Request) => Cause::Request,
            Some(Cause::Unknown) => Cause::without_record(code, out_of_memory),
            Some(Cause::Own) | None => Cause::without_request(code),
        };
        let lasted = run.first().filter(|first| first.action == "start").map(|start| at.duration_since(start.time()));
        exits.push(Exit { at, code, lasted, out_of_memory, cause });
    }
    exits
}

//! Puts what Podman says in Docker's terms, so that one set of rules judges both.

use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp};

use super::container::State;
use super::details::Details;
use super::events::Event;
use super::exit::{Cause, SIGKILL};

/// The oldest version of its own API that Podman 4 and later accept.
pub(super) const NATIVE_API: &str = "v4.0.0";
/// Podman restarts a container at once, with no back-off.
const LONGEST_RESTART: SignedDuration = SignedDuration::from_secs(30);

pub(super) fn details_as_dockers(mut details: Details, now: Timestamp) -> Details {
    let run = &details.state;
    let is_unrequested = run.stopped_by_user.map_or_else(
        || run.exit_code != 0 && Cause::without_record(Some(run.exit_code), false) == Cause::Own,
        |by_user| !by_user,
    );
    let has_just_ended = run.finished_at.is_some_and(|at| now.duration_since(at) < LONGEST_RESTART);
    // It has no state "restarting", and counts a restart only once that begins.
    if run.status == State::Exited
        && run.error.is_empty()
        && is_unrequested
        && has_just_ended
        && details.is_due_a_restart()
    {
        details.state.status = State::Restarting;
        details.restart_count = details.restart_count.saturating_add(1);
    }
    // It never clears this flag, and a stop that times out ends with the same signal.
    let was_killed = details.state.exit_code == SIGKILL && details.state.stopped_by_user != Some(true);
    details.state.oom_killed &= if details.is_up() { details.restart_count > 0 } else { was_killed };
    details
}

/// What the events so far say of one container.
#[derive(Default)]
struct Life {
    health: Option<String>,
    is_asked_to_restart: bool,
    /// Where its `die` is among the events kept, until it starts again.
    death: Option<usize>,
}

/// Podman tells of every health probe where Docker tells of changes, and mostly leaves `stop` out.
pub(super) fn events_as_dockers(events: Vec<Event>, until: Timestamp) -> Vec<Event> {
    let (mut kept, mut lives) = (Vec::<Event>::new(), HashMap::<String, Life>::new());
    for mut event in events.into_iter().filter(|event| event.time() <= until) {
        let life = lives.entry(event.subject().to_owned()).or_default();
        match event.action.as_str() {
            "start" => *life = Life { health: Some("starting".to_owned()), ..Life::default() },
            "die" => {
                event.cause = Some(if life.is_asked_to_restart { Cause::Request } else { Cause::Unknown });
                life.death = Some(kept.len());
            }
            // Its restart policy writes this after the exit, and `podman restart` before it.
            "restart" => match life.death.and_then(|place| kept.get_mut(place)) {
                Some(death) => death.cause = Some(Cause::Own),
                None => life.is_asked_to_restart = true,
            },
            "health_status" => {
                let status = event.health_status.clone().unwrap_or_default();
                let is_change = life.health.replace(status.clone()).is_some_and(|before| before != status);
                if is_change {
                    event.action = format!("health_status: {status}");
                } else if kept.is_empty() {
                    // The first event shows how far back the engine remembers.
                    "probe".clone_into(&mut event.action);
                } else {
                    continue;
                }
            }
            _ => {}
        }
        kept.push(event);
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stop_after_an_earlier_lack_of_memory_is_not_another() {
        let is_out_of_memory = |stopped_by_user| {
            let mut details = Details::default();
            let run = &mut details.state;
            (run.status, run.oom_killed, run.exit_code) = (State::Exited, true, SIGKILL);
            run.stopped_by_user = Some(stopped_by_user);
            details_as_dockers(details, Timestamp::UNIX_EPOCH).state.oom_killed
        };
        assert_eq!([true, false].map(is_out_of_memory), [false, true]);
    }
}

//! What is wrong with one pod.

use jiff::{SignedDuration, Timestamp};
use mcp_common::text;

use super::container::container_label;
use super::symptom::{Cause, Symptom, gist};
use super::{Judge, SLOW_START};
use crate::sources::kubernetes::wire::event::Event;
use crate::sources::kubernetes::wire::pod::{Member, Phase, Pod};
use crate::sources::kubernetes::wire::{Kind, Truth};

/// A new pod may wait this long for its volume or its node to be ready.
const SCHEDULING: SignedDuration = SignedDuration::from_secs(15);
/// A start may fail its readiness probe this often.
const PROBES_OF_A_START: i64 = 10;
/// Healthy pods fail a mount once or twice in their first seconds.
const PERSISTENT: u32 = 3;
const SETUP_FAILURES: [&str; 5] =
    ["FailedMount", "FailedAttachVolume", "FailedMapVolume", "FailedCreatePodSandBox", "NetworkNotReady"];

impl Judge<'_> {
    /// Its node, if that is not ready. The pod's status is then as old as the node's last report.
    pub(crate) fn lost_with<'p>(&self, pod: &'p Pod) -> Option<&'p str> {
        pod.spec.node_name.as_deref().filter(|name| self.node(name).is_some_and(|node| !node.is_ready()))
    }

    /// `None` for one that is ready, or has succeeded.
    pub(crate) fn symptom(&self, pod: &Pod) -> Option<Symptom> {
        if let Some(due) = pod.metadata.deletion_timestamp {
            return self
                .has_passed(SLOW_START, due)
                .then(|| Symptom::new(Cause::Terminating, "stuck terminating", Some(due)));
        }
        match pod.status.phase {
            Phase::Succeeded => None,
            Phase::Failed => Some(self.failure(pod)),
            _ if pod.spec.node_name.is_none() => Some(self.unscheduled(pod)),
            _ => {
                let (over, ongoing): (Vec<_>, Vec<_>) =
                    pod.members().filter_map(|member| self.container_symptom(pod, member)).partition(|one| one.is_over);
                let slow = if pod.status.phase == Phase::Pending { Some(self.pending(pod)) } else { self.unready(pod) };
                let (faults, starting): (Vec<_>, Vec<_>) = slow.into_iter().partition(Symptom::is_fault);
                ongoing.into_iter().chain(faults).chain(over).chain(starting).next()
            }
        }
    }

    fn failure(&self, pod: &Pod) -> Symptom {
        let exits = pod.members().filter_map(|member| member.last_exit()?.finished_at);
        let changes = pod.status.conditions.0.iter().filter_map(|condition| condition.last_transition_time);
        let ended = exits.chain(changes).max().or(Some(pod.metadata.creation_timestamp));
        let of_pod = pod.status.reason.as_ref().map(|reason| {
            let cause = if reason == "Evicted" { Cause::Evicted } else { Cause::CannotStart };
            Symptom::new(cause, format!("{reason}: {}", gist(pod.status.message.as_deref().unwrap_or_default())), None)
        });
        let symptom = of_pod.or_else(|| pod.members().find_map(|member| self.container_symptom(pod, member)));
        Symptom { since: ended, ..symptom.unwrap_or_else(|| Symptom::new(Cause::Crash, "failed", None)) }
    }

    fn unscheduled(&self, pod: &Pod) -> Symptom {
        let created = pod.metadata.creation_timestamp;
        let refusal = pod.status.conditions.when("PodScheduled", Truth::False);
        let words = match refusal {
            Some(refusal) if refusal.reason == "SchedulingGated" => {
                return starting(pod, "held back by a scheduling gate");
            }
            Some(refusal) if self.has_passed(SCHEDULING, created) => {
                self.unbound_claim(pod).unwrap_or_else(|| gist(&refusal.message) + &asked_for(pod, &refusal.message))
            }
            // The scheduler says nothing while it waits for a volume to be made.
            None if self.has_passed(SLOW_START, created) => {
                self.unbound_claim(pod).unwrap_or_else(|| "no scheduler has placed it".to_owned())
            }
            _ => return starting(pod, "waiting for a node"),
        };
        Symptom::new(Cause::NoPlace, format!("cannot be scheduled: {words}"), Some(created))
    }

    /// The scheduler names no claim. One that merely waits for its pod has no warning.
    fn unbound_claim(&self, pod: &Pod) -> Option<String> {
        let claims = pod.claims().filter_map(|name| self.claims.get(&(pod.metadata.namespace.as_str(), name)));
        let is_blamed =
            pod.status.conditions.get("PodScheduled").is_none_or(|refusal| refusal.message.contains("unbound"));
        claims.filter(|claim| claim.status.phase != "Bound").find_map(|claim| {
            let name = &claim.metadata.name;
            match self.warnings_about(&Kind::Claim, &claim.metadata).first() {
                Some(event) => Some(format!("claim {name} is unbound: {}", gist(&event.message))),
                None => is_blamed.then(|| format!("claim {name} is unbound")),
            }
        })
    }

    /// It has a node, and no container reports an error.
    fn pending(&self, pod: &Pod) -> Symptom {
        let scheduled = pod.status.conditions.get("PodScheduled").and_then(|condition| condition.last_transition_time);
        let since = scheduled.unwrap_or(pod.metadata.creation_timestamp);
        let is_slow = self.has_passed(SLOW_START, since);
        let stuck = |cause, words: String| Symptom::new(cause, words, Some(since));
        if let Some(step) = pod.members().find(|member| member.is_one_step() && member.is_running()) {
            let words = format!("init container {} has not finished", step.spec.name);
            return if is_slow { stuck(Cause::CannotStart, words) } else { starting(pod, &words) };
        }
        let has_begun = pod.members().any(|member| member.is_running() || member.last_exit().is_some());
        let warnings = self.warnings_about(&Kind::Pod, &pod.metadata);
        let is_cause =
            |event: &&&Event| SETUP_FAILURES.contains(&&*event.reason) && (is_slow || event.count() >= PERSISTENT);
        // The kubelet follows each real cause with a note that it has timed out.
        let failure =
            warnings.iter().filter(is_cause).min_by_key(|event| event.message.starts_with("Unable to attach"));
        match failure.filter(|_| !has_begun) {
            Some(event) => {
                let cause = if event.reason == "FailedAttachVolume" { Cause::NoPlace } else { Cause::CannotStart };
                stuck(cause, format!("cannot start: {}", gist(&event.message)))
            }
            None if is_slow => {
                stuck(Cause::CannotStart, "its containers have not started, and no event says why".to_owned())
            }
            None => starting(pod, "starting"),
        }
    }

    fn unready(&self, pod: &Pod) -> Option<Symptom> {
        if pod.is_ready() || !pod.runs_for_good() {
            return None;
        }
        let ready = pod.status.conditions.get("Ready");
        let since = ready.and_then(|ready| ready.last_transition_time).unwrap_or(pod.metadata.creation_timestamp);
        let unready = |words: String| Symptom::new(Cause::Unready, words, Some(since));
        let Some(member) = pod.members().find(|member| !member.is_one_step() && !member.status.ready) else {
            let why = ready.map(|ready| gist(&ready.message)).filter(|why| !why.is_empty());
            let words = format!("not ready: {}", why.as_deref().unwrap_or("its node may have stopped reporting"));
            return Some(if self.has_passed(SLOW_START, since) { unready(words) } else { starting(pod, "starting") });
        };
        if !self.has_had_time(member, since) {
            return Some(starting(pod, "starting"));
        }
        let probe = self.container_warning(pod, member, &["Readiness probe"]);
        let words = probe.map_or("running, but fails its readiness probe".to_owned(), |event| gist(&event.message));
        Some(unready(words).after(&container_label(pod, member)))
    }

    /// A startup probe sets its own limit, at which the kubelet ends the container.
    fn has_had_time(&self, member: Member<'_>, unready_since: Timestamp) -> bool {
        let started = member.status.state.running.and_then(|running| running.started_at);
        let allowance = member.spec.readiness_probe.map_or(SLOW_START, |probe| {
            SignedDuration::from_secs(
                i64::from(probe.initial_delay_seconds) + PROBES_OF_A_START * i64::from(probe.period_seconds),
            )
        });
        member.status.started != Some(false) && self.has_passed(allowance, started.unwrap_or(unready_since))
    }
}

fn starting(pod: &Pod, words: &str) -> Symptom {
    Symptom::new(Cause::Starting, words, Some(pod.metadata.creation_timestamp))
}

/// " (it asks for cpu 64)", for each resource that the scheduler lacks.
fn asked_for(pod: &Pod, refusal: &str) -> String {
    let amounts = pod.spec.containers.iter().flat_map(|container| {
        let requests = container.requests();
        [("cpu", &requests.cpu), ("memory", &requests.memory)]
    });
    let lacking = amounts.filter(|(name, _)| refusal.contains(&format!("Insufficient {name}")));
    let asked: Vec<String> =
        lacking.filter_map(|(name, amount)| Some(format!("{name} {}", amount.as_ref()?))).collect();
    if asked.is_empty() { String::new() } else { format!(" (it asks for {})", text::list(asked)) }
}

//! What is wrong with one container of a pod.

use jiff::{SignedDuration, Timestamp};
use mcp_common::text;

use super::Judge;
use super::symptom::{Cause, Symptom, gist};
use crate::model::wording::one_line;
use crate::sources::kubernetes::log::Run;
use crate::sources::kubernetes::wire::Kind;
use crate::sources::kubernetes::wire::event::Event;
use crate::sources::kubernetes::wire::pod::{Exit, Member, Pod};

/// After a run this long, the kubelet too stops counting a container as looping.
const SETTLED: SignedDuration = SignedDuration::from_mins(10);
/// Reasons to wait that name no fault of their own.
const USUAL_WAITS: [&str; 4] = ["", "ContainerCreating", "PodInitializing", "CrashLoopBackOff"];
/// How a program ends when it is told to: by itself, or by SIGKILL or SIGTERM.
const CODES_OF_A_STOP: [i64; 3] = [0, 137, 143];
/// The kubelet lost sight of it, as when its node restarts.
const LOST: [&str; 2] = ["Unknown", "ContainerStatusUnknown"];

impl<'a> Judge<'a> {
    pub(super) fn container_symptom(&self, pod: &Pod, member: Member<'_>) -> Option<Symptom> {
        let symptom = self.blocked(pod, member).or_else(|| self.ended(pod, member))?;
        Some(symptom.after(&container_label(pod, member)))
    }

    /// The newest warning about the container whose message starts with one of these.
    pub(super) fn container_warning(&self, pod: &Pod, member: Member<'_>, openings: &[&str]) -> Option<&'a Event> {
        self.warnings_about(&Kind::Pod, &pod.metadata).into_iter().find(|event| {
            event.container() == Some(&member.spec.name)
                && openings.iter().any(|words| event.message.starts_with(words))
        })
    }

    fn blocked(&self, pod: &Pod, member: Member<'_>) -> Option<Symptom> {
        let waiting =
            member.status.state.waiting.as_ref().filter(|waiting| !USUAL_WAITS.contains(&&*waiting.reason))?;
        let since = (member.status.restart_count == 0).then_some(pod.metadata.creation_timestamp);
        let said = gist(if waiting.message.is_empty() { &waiting.reason } else { &waiting.message });
        if !waiting.reason.contains("Image") {
            return Some(Symptom::new(Cause::CannotStart, format!("cannot start: {said}"), since));
        }
        // While it backs off, only an event has the registry's answer.
        let pull = self.container_warning(pod, member, &["Failed to pull image"]).map(|event| gist(&event.message));
        let (said, image) = (pull.unwrap_or(said), &member.spec.image);
        let which = if said.contains(image) { String::new() } else { format!(" {image}") };
        Some(Symptom::new(Cause::Image, format!("no image{which}: {said}"), since))
    }

    fn ended(&self, pod: &Pod, member: Member<'_>) -> Option<Symptom> {
        let exit = member.last_exit()?;
        let is_meant_to_end = member.is_one_step() || (!pod.runs_for_good() && !member.is_init);
        let is_sidecar_of_ended_pod = pod.has_ended() && member.is_init && !member.is_one_step();
        if (exit.code == 0 && is_meant_to_end && !is_out_of_memory(exit)) || is_sidecar_of_ended_pod {
            return None;
        }
        let (restarts, how) = (member.status.restart_count, self.how_it_ended(pod, member, exit));
        let is_within = |length, time: Option<Timestamp>| time.is_some_and(|time| !self.has_passed(length, time));
        // The count is of the pod's whole life, so it is the last run that tells a loop. One that never started is dated 1970.
        let ran = exit.started_at.filter(|start| start.as_second() > 0).zip(exit.finished_at);
        let was_short = ran.is_none_or(|(start, end)| end.duration_since(start) < SETTLED);
        let is_lost = LOST.contains(&&*exit.reason);
        let is_looping = restarts >= self.standards.crash_loop_restarts && was_short && !is_lost;
        if is_looping && (!member.is_running() || is_within(SETTLED, exit.finished_at)) {
            let since = self.container_warning(pod, member, &["Back-off restarting"]).map(Event::first_seen);
            return Some(Symptom {
                since,
                ..how.after(&format!("crash loop, {}, ", text::count(restarts as usize, "restart")))
            });
        }
        if !member.is_running() {
            return Some(how);
        }
        let is_harmless = is_lost || (how.cause == Cause::Crash && matches!(exit.code, 0 | 143));
        let is_recent = exit.finished_at >= Some(self.standards.recent_from);
        (is_recent && !is_harmless).then(|| Symptom { is_over: true, ..how.after("restarted, ") })
    }

    fn how_it_ended(&self, pod: &Pod, member: Member<'_>, exit: &Exit) -> Symptom {
        let symptom = |cause, words| Symptom::new(cause, words, exit.finished_at);
        if is_out_of_memory(exit) {
            let limit =
                member.spec.limits().memory.as_ref().map_or("no limit".to_owned(), |limit| format!("limit {limit}"));
            return symptom(Cause::OutOfMemory, format!("killed for lack of memory (OOMKilled, {limit})"));
        }
        if matches!(&*exit.reason, "StartError" | "ContainerCannotRun") {
            return symptom(Cause::CannotStart, format!("cannot start: {}", gist(&exit.message)));
        }
        let probe = self.container_warning(pod, member, &["Liveness probe", "Startup probe"]);
        // Events are thinned out after the first few, so the newest may be of an earlier run.
        let is_of_this_run = |event: &&Event| Some(event.last_seen()) >= exit.started_at;
        let is_repeated = |event: &&Event| event.count() >= 10;
        let probe = probe.filter(|event| Some(event.first_seen()) <= exit.finished_at);
        if let Some(event) = probe
            .filter(|event| is_of_this_run(event) || is_repeated(event))
            .filter(|_| CODES_OF_A_STOP.contains(&exit.code))
        {
            return symptom(Cause::Probe, format!("killed by the kubelet: {}", gist(&event.message)));
        }
        let code = exit.code;
        let words = match code {
            _ if LOST.contains(&&*exit.reason) => "was lost, as when its node restarts".to_owned(),
            137 | 143 if member.spec.has_fatal_probe() => {
                format!("killed (exit code {code}), perhaps by its liveness probe")
            }
            137 => "killed (exit code 137), for a cause that is not recorded".to_owned(),
            0 => "ends with exit code 0, though it is meant to keep running".to_owned(),
            _ => format!("exit code {code}"),
        };
        let failing = probe.filter(is_of_this_run).map(|event| format!(" (before it: {})", gist(&event.message)));
        let left = exit
            .message
            .lines()
            .rfind(|line| !line.trim().is_empty())
            .map(|line| format!(" ({})", one_line(line, 100)));
        let run = Run {
            namespace: pod.metadata.namespace.clone(),
            pod: pod.name().to_owned(),
            container: member.spec.name.clone(),
            is_previous: member.status.state.terminated.is_none(),
        };
        Symptom { run: Some(run), ..symptom(Cause::Crash, words + &failing.or(left).unwrap_or_default()) }
    }
}

fn is_out_of_memory(exit: &Exit) -> bool {
    exit.reason == "OOMKilled"
}

/// Nothing for a pod's only container.
pub(super) fn container_label(pod: &Pod, member: Member<'_>) -> String {
    match (member.is_one_step(), member.is_init || pod.spec.containers.len() > 1) {
        (true, _) => format!("init container {}: ", member.spec.name),
        (false, true) => format!("container {}: ", member.spec.name),
        (false, false) => String::new(),
    }
}

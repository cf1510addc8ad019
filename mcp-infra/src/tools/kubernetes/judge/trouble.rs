//! What is wrong with a workload, node, Service or claim. The symptoms of all its pods make one trouble.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use mcp_common::text;

use super::symptom::{Cause, Symptom, gist};
use super::{Judge, SLOW_START};
use crate::model::survey::Severity;
use crate::sources::kubernetes::wire::controller::Controller;
use crate::sources::kubernetes::wire::node::Node;
use crate::sources::kubernetes::wire::pod::{Phase, Pod};
use crate::sources::kubernetes::wire::{Condition, Kind, Truth};
use crate::tools::kubernetes::inventory::Item;

const MOST_SYMPTOMS: usize = 2;
/// A controller makes its pods within this long.
const CREATION: SignedDuration = SignedDuration::from_mins(1);

pub(crate) struct Trouble {
    pub severity: Severity,
    /// How the whole fares: "0 of 2 pods ready".
    state: Vec<String>,
    /// One for each cause.
    pub symptoms: Vec<Symptom>,
    pub since: Option<Timestamp>,
    /// The node, if all the pods that it concerns are on one.
    pub node: Option<String>,
    /// That node is the cause, and has a trouble of its own.
    pub is_the_nodes: bool,
    /// The names of the pods that it concerns.
    pub pods: Vec<String>,
}

impl Trouble {
    fn new(severity: Severity, state: impl Into<String>, since: Option<Timestamp>) -> Self {
        let (symptoms, pods) = (Vec::new(), Vec::new());
        Self { severity, state: vec![state.into()], symptoms, since, node: None, is_the_nodes: false, pods }
    }

    /// Keeps the latest symptom of each cause.
    fn shown_by(mut self, mut ailing: Vec<(&Pod, Symptom)>) -> Self {
        let nodes: BTreeSet<Option<&String>> = ailing.iter().map(|(pod, _)| pod.spec.node_name.as_ref()).collect();
        self.node = nodes.first().filter(|_| nodes.len() == 1).and_then(|node| node.cloned());
        self.pods.extend(ailing.iter().map(|(pod, _)| pod.name().to_owned()));
        self.since = ailing.iter().filter_map(|(_, symptom)| symptom.since).chain(self.since).min();
        ailing.sort_by_key(|(_, symptom)| (symptom.is_over, symptom.cause, std::cmp::Reverse(symptom.since)));
        let mut told = BTreeSet::new();
        let distinct = ailing.into_iter().map(|(_, symptom)| symptom).filter(|symptom| told.insert(symptom.cause));
        self.symptoms = distinct.take(MOST_SYMPTOMS).collect();
        self
    }

    pub(crate) fn evidence(&self) -> String {
        let symptoms = self.symptoms.iter().map(Symptom::to_string);
        self.state.iter().filter(|words| !words.is_empty()).cloned().chain(symptoms).collect::<Vec<_>>().join("; ")
    }

    pub(crate) fn is_out_of_memory(&self) -> bool {
        self.symptoms.iter().any(|symptom| symptom.cause == Cause::OutOfMemory)
    }
}

impl Judge<'_> {
    pub(crate) fn trouble(&self, item: &Item<'_>) -> Option<Trouble> {
        match item.kind {
            Kind::Node => self.of_node(self.node(item.name)?, &item.pods),
            Kind::Service => self.of_unattached_service(item),
            Kind::Claim => self.of_claim(item),
            _ => self.of_failed_job(item).or_else(|| self.of_pods(item)).or_else(|| self.of_ended_pods(item)),
        }
    }

    fn of_node(&self, node: &Node, pods: &[&Pod]) -> Option<Trouble> {
        let (conditions, created) = (&node.status.conditions, node.metadata.creation_timestamp);
        let trouble = if node.is_ready() {
            let is_fault = |one: &&Condition| {
                one.status == Truth::True && (one.name.ends_with("Pressure") || one.name == "NetworkUnavailable")
            };
            let faults: Vec<&Condition> = conditions.0.iter().filter(is_fault).collect();
            let since = faults.first()?.last_transition_time;
            let said = faults.iter().map(|fault| format!("{}: {}", fault.name, gist(&fault.message)));
            Trouble::new(Severity::Warning, said.collect::<Vec<_>>().join("; "), since)
        } else {
            let ready = conditions.get("Ready");
            let is_joining =
                ready.is_none_or(|ready| ready.status == Truth::False) && !self.has_passed(SLOW_START, created);
            let why = ready.map_or("it has not reported".to_owned(), |ready| gist(&ready.message));
            let names = pods.iter().map(|pod| format!("{}/{}", pod.metadata.namespace, pod.name()));
            let mut trouble = Trouble::new(
                if is_joining { Severity::Info } else { Severity::Critical },
                format!("not ready: {why}"),
                ready.and_then(|ready| ready.last_transition_time),
            );
            trouble.state.extend(
                (!pods.is_empty())
                    .then(|| format!("it holds {}: {}", text::count(pods.len(), "pod"), text::some_of(names, 3))),
            );
            trouble
        };
        Some(Trouble { node: Some(node.metadata.name.clone()), ..trouble })
    }

    /// Charts make headless Services, and operators their own, for pods that need not exist.
    fn of_unattached_service(&self, item: &Item<'_>) -> Option<Trouble> {
        let service = item.services.first()?;
        let takes_traffic = service.spec.cluster_ip.as_ref().is_some_and(|address| address != "None");
        let knows_workloads =
            [Kind::Deployment, Kind::StatefulSet].iter().all(|kind| self.reading.snapshot.has_listed(kind));
        let selector = service.spec.selector.written().filter(|_| takes_traffic && knows_workloads)?;
        let severity = if service.metadata.owner_references.is_empty() { Severity::Warning } else { Severity::Info };
        Some(Trouble::new(severity, format!("has no endpoints: no pod matches its selector {selector}"), None))
    }

    fn of_claim(&self, item: &Item<'_>) -> Option<Trouble> {
        let claim = self.claims.get(&(item.namespace, item.name))?;
        match claim.status.phase.as_str() {
            "Lost" => Some(Trouble::new(Severity::Critical, "has lost its volume", None)),
            "Pending" => {
                let why = gist(&self.warnings_about(&Kind::Claim, &claim.metadata).first()?.message);
                Some(Trouble::new(Severity::Warning, format!("is unbound: {why}"), item.created))
            }
            _ => None,
        }
    }

    /// A failed Job is kept, so it is over only when it is deleted or its CronJob has succeeded since.
    fn of_failed_job(&self, item: &Item<'_>) -> Option<Trouble> {
        fn outcome<'j>(job: &'j Controller, name: &str) -> Option<&'j Condition> {
            job.status.conditions.when(name, Truth::True)
        }
        let failures = item.jobs.iter().filter_map(|job| Some((*job, outcome(job, "Failed")?)));
        let (job, failure) = failures.max_by_key(|(_, failure)| failure.last_transition_time)?;
        let successes = item.jobs.iter().filter_map(|job| outcome(job, "Complete")?.last_transition_time);
        let succeeded = successes.chain(item.controller.and_then(|cron| cron.status.last_successful_time)).max();
        if succeeded.is_some() && succeeded >= failure.last_transition_time {
            return None;
        }
        let is_its_failure = |pod: &&&Pod| {
            pod.status.phase == Phase::Failed
                && pod.metadata.controller().is_some_and(|owner| owner.name == job.metadata.name)
        };
        let ailing: Vec<_> =
            item.pods.iter().filter(is_its_failure).filter_map(|&pod| Some((pod, self.symptom(pod)?))).collect();
        let which = if item.kind == Kind::CronJob { "its last run failed" } else { "failed" };
        let why = if ailing.is_empty() || failure.reason != "BackoffLimitExceeded" {
            format!(": {}", gist(&failure.message))
        } else {
            String::new()
        };
        Some(Trouble::new(Severity::Warning, format!("{which}{why}"), failure.last_transition_time).shown_by(ailing))
    }

    /// Those that have not ended.
    fn of_pods(&self, item: &Item<'_>) -> Option<Trouble> {
        let (lost, live): (Vec<&Pod>, Vec<&Pod>) =
            item.pods.iter().filter(|pod| !pod.has_ended()).partition(|pod| self.lost_with(pod).is_some());
        let (ailing, starting): (Vec<_>, Vec<_>) =
            live.iter().filter_map(|&pod| Some((pod, self.symptom(pod)?))).partition(|(_, symptom)| symptom.is_fault());
        // A pod in a crash loop is ready for moments at a time.
        let ready_by_chance = ailing.iter().filter(|(pod, symptom)| pod.is_ready() && !symptom.is_over).count();
        let ready = live.iter().filter(|pod| pod.is_ready()).count() - ready_by_chance;
        let wanted = item.wanted().unwrap_or_default();
        let tally =
            if ready < wanted && item.kind != Kind::Pod { format!("{ready} of {wanted} ready") } else { String::new() };
        let is_down = ready == 0 && wanted > 0;

        let node = lost.first().and_then(|pod| self.lost_with(pod));
        if let Some(node) = node.filter(|_| ailing.iter().all(|(_, symptom)| symptom.cause == Cause::NoPlace)) {
            let mut trouble = Trouble::new(if is_down { Severity::Critical } else { Severity::Warning }, tally, None);
            trouble.state.push(format!("{} on node {node}, which is not ready", text::count(lost.len(), "pod")));
            trouble.pods = lost.iter().map(|pod| pod.name().to_owned()).collect();
            return Some(Trouble { node: Some(node.to_owned()), is_the_nodes: true, ..trouble.shown_by(ailing) });
        }
        let has_too_few = live.len() < wanted && starting.is_empty() && ailing.is_empty();
        let own = item
            .controller
            .and_then(|controller| self.of_controller(item, controller, live.len() < wanted, has_too_few));
        if ailing.is_empty() && own.is_none() {
            return (is_down && !starting.is_empty())
                .then(|| Trouble::new(Severity::Info, tally, None).shown_by(starting));
        }
        let is_ongoing = own.is_some() || ailing.iter().any(|(_, symptom)| !symptom.is_over);
        let (own, since) = own.unzip();
        let severity = if is_down && is_ongoing { Severity::Critical } else { Severity::Warning };
        let mut trouble = Trouble::new(severity, tally, since.flatten());
        trouble.state.extend(own);
        Some(trouble.shown_by(ailing))
    }

    /// What only the controller knows. `is_unexplained` is whether it lacks pods while all that it has are well.
    fn of_controller(
        &self,
        item: &Item<'_>,
        controller: &Controller,
        lacks_pods: bool,
        is_unexplained: bool,
    ) -> Option<(String, Option<Timestamp>)> {
        let conditions = &controller.status.conditions;
        let cannot_create = |message: &str, since| (format!("cannot create pods: {}", gist(message)), since);
        if let Some(failure) = conditions.when("ReplicaFailure", Truth::True) {
            return Some(cannot_create(&failure.message, failure.last_transition_time));
        }
        // Other kinds have no such condition.
        let is_idle =
            |job: &&&Controller| job.status.conditions.0.is_empty() && item.pods.iter().all(|pod| pod.has_ended());
        let makers = item
            .jobs
            .iter()
            .filter(is_idle)
            .map(|job| (&Kind::Job, *job))
            .chain(lacks_pods.then_some((&item.kind, controller)));
        let mut warnings = makers.flat_map(|(kind, maker)| self.warnings_about(kind, &maker.metadata));
        if let Some(refusal) = warnings.find(|event| event.reason == "FailedCreate") {
            return Some(cannot_create(&refusal.message, Some(refusal.first_seen())));
        }
        if let Some(stuck) = conditions.when("Progressing", Truth::False) {
            return Some(("its rollout is stuck (ProgressDeadlineExceeded)".to_owned(), stuck.last_transition_time));
        }
        let agrees = Some(controller.status.ready_replicas) < controller.wanted();
        (is_unexplained && agrees && self.has_passed(CREATION, controller.metadata.creation_timestamp))
            .then(|| ("pods are missing, and no event says why".to_owned(), None))
    }

    /// A pod that failed and is kept. Its owner has replaced it, or it was a one-off, so it counts only while recent.
    fn of_ended_pods(&self, item: &Item<'_>) -> Option<Trouble> {
        let has_succeeded = item.pods.iter().any(|pod| pod.status.phase == Phase::Succeeded);
        if !item.jobs.is_empty() || has_succeeded {
            return None;
        }
        let is_one_off = item.wanted().is_none();
        let failed = item.pods.iter().filter(|pod| pod.status.phase == Phase::Failed);
        let symptoms = failed.filter_map(|&pod| Some((pod, self.symptom(pod)?)));
        let is_recent = |symptom: &Symptom| symptom.since >= Some(self.standards.recent_from);
        let ailing: Vec<_> =
            symptoms.filter(|(_, one)| is_one_off || (one.cause == Cause::Evicted && is_recent(one))).collect();
        let counts = ailing.iter().any(|(pod, symptom)| is_recent(symptom) || (is_one_off && pod.runs_for_good()));
        let state =
            if is_one_off { "failed".to_owned() } else { format!("replaced {}", text::count(ailing.len(), "pod")) };
        let has_any = !ailing.is_empty();
        let trouble =
            Trouble::new(if counts { Severity::Warning } else { Severity::Info }, state, None).shown_by(ailing);
        let node = trouble.node.as_deref().and_then(|name| self.node(name));
        let is_the_nodes = trouble.symptoms.iter().all(|symptom| symptom.cause == Cause::Evicted)
            && node.is_some_and(|node| self.of_node(node, &[]).is_some());
        has_any.then_some(Trouble { is_the_nodes, ..trouble })
    }
}

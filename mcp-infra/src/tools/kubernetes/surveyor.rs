//! The clusters' part of `diagnose`.

use std::time::Duration;

use futures_util::future::{BoxFuture, join_all};
use mcp_common::Result;
use tokio::time::Instant;

use super::inventory::{Item, subject};
use super::judge::trouble::Trouble;
use super::judge::{Standards, judged};
use super::load::{Reading, add_last_words, drop_repeats};
use crate::model::survey::{Finding, Host, Origin, Part, Scope, Severity, Survey, Surveyor, Topic};
use crate::sources::kubernetes::client::{KUBERNETES, Resource};
use crate::sources::kubernetes::finder::{Context, Kubernetes};
use crate::sources::kubernetes::load::is_forbidden;
use crate::sources::kubernetes::wire::Kind;

impl Surveyor for Kubernetes {
    fn survey<'a>(&'a self, scope: &'a Scope) -> BoxFuture<'a, Survey> {
        Box::pin(async move {
            let mut survey = Survey::default();
            if !self.is_on() {
                let why = format!("there is a kubeconfig, but it is not read. {}", self.how_to_switch_on());
                match (self.has_kubeconfig(), self.is_chosen()) {
                    (true, false) => survey.inconclusive(KUBERNETES.name, why),
                    (true, true) => survey.absent(KUBERNETES.name, why),
                    (false, _) => {}
                }
                return survey;
            }
            match self.contexts(None) {
                Ok(contexts) => survey_contexts(self, &contexts, scope, &mut survey).await,
                Err(error) => survey.failed(KUBERNETES.name, &error),
            }
            survey
        })
    }
}

async fn survey_contexts(kubernetes: &Kubernetes, contexts: &[Context], scope: &Scope, survey: &mut Survey) {
    let deadline = Instant::now() + Duration::from_secs_f64(2.0 * scope.thresholds.source_timeout_seconds + 0.5);
    let mut readings = Vec::new();
    for (context, outcome) in
        contexts.iter().zip(join_all(contexts.iter().map(|one| read(kubernetes, one, scope))).await)
    {
        match outcome {
            Ok(reading) => readings.push(reading),
            // Every pod has an account, and most were never meant to read the cluster.
            Err(error) if is_forbidden(&error) && !kubernetes.is_chosen() => {
                survey.inconclusive(&context.title, "this pod's account may not list pods. The manual has the role.");
            }
            Err(error) => survey.failed(&context.title, &error),
        }
    }
    drop_repeats(&mut readings);
    for reading in &readings {
        cover(reading, scope, survey);
    }
    let standards = Standards { recent_from: scope.window.start, ..Standards::at(scope.now, &scope.thresholds) };
    let mut items = judged(&readings, standards);
    // Of the past, only what had begun by then and still shows is known.
    let was_so =
        |trouble: &Trouble| scope.wants_present || trouble.since.is_some_and(|since| since <= scope.window.end);
    items.retain(|item| item.trouble.as_ref().is_some_and(was_so));
    survey.notes.extend(add_last_words(&mut items, deadline).await);
    for (item, trouble) in items.iter().filter_map(|item| Some((item, item.trouble.as_ref()?))) {
        report(item, trouble, contexts.len() > 1, survey);
    }
}

async fn read(kubernetes: &Kubernetes, context: &Context, scope: &Scope) -> Result<Reading> {
    let cluster = scope.ask(&context.title, kubernetes.connect(context)).await?;
    scope.ask(&context.title, Reading::of(cluster, None)).await
}

fn cover(reading: &Reading, scope: &Scope, survey: &mut Survey) {
    let (title, snapshot) = (reading.cluster.title(), &reading.snapshot);
    if scope.wants_present {
        survey.checked(title, reading.extent());
    } else {
        survey.inconclusive(title, "it keeps no history, so only what still goes on is listed");
    }
    snapshot.failures.iter().for_each(|error| survey.failed(title, error));
    if let Some(why) = reading.beyond_rights() {
        // Nodes and other namespaces are not a confined account's to judge, and events prove no fault.
        let hides_faults = |resource: &Resource| match resource {
            Resource::Events => false,
            Resource::Nodes => !snapshot.is_confined,
            _ => true,
        };
        let source = format!("the rest of {title}");
        if snapshot.forbidden.iter().any(hides_faults) {
            survey.forbidden(&source, why);
        } else {
            survey.inconclusive(&source, why);
        }
    }
    survey.hosts.extend(snapshot.nodes.iter().map(|node| Host {
        name: node.metadata.name.clone(),
        aliases: node.status.addresses.iter().map(|one| one.address.clone()).collect(),
    }));
}

fn report(item: &Item<'_>, trouble: &Trouble, has_several_contexts: bool, survey: &mut Survey) {
    let context = &item.reading.cluster.context;
    let placed = |subject: String| if has_several_contexts { format!("{subject} in {context}") } else { subject };
    let blamed_node = trouble.node.as_ref().filter(|_| trouble.is_the_nodes);
    let whole =
        Topic::Reported(placed(blamed_node.map_or_else(|| item.subject(), |node| subject(&Kind::Node, "", node))));
    if trouble.severity > Severity::Info {
        let part = |name| Part { name, cluster: context.clone(), whole: whole.clone() };
        survey.parts.extend(names_of_parts(item, trouble).into_iter().map(part));
    }
    if blamed_node.is_none() {
        survey.findings.push(Finding {
            severity: trouble.severity,
            topic: whole,
            origin: if trouble.is_out_of_memory() { Origin::ContainerOomKill } else { Origin::Measured },
            host: trouble.node.clone(),
            subject: placed(item.subject()),
            evidence: trouble.evidence(),
            since: trouble.since,
            ended: None,
            next: item.inspection_call(has_several_contexts),
        });
    }
}

/// What alerts and metrics may call it, or the pods, Jobs, Services and claims that suffer with it.
fn names_of_parts(item: &Item<'_>, trouble: &Trouble) -> Vec<String> {
    let subject_of = |kind: Kind, name: &str| subject(&kind, item.namespace, name);
    let mut names = vec![item.subject()];
    names.extend(item.services.iter().map(|service| subject_of(Kind::Service, &service.metadata.name)));
    names.extend(item.jobs.iter().map(|job| subject_of(Kind::Job, &job.metadata.name)));
    let ailing: std::collections::HashSet<&str> = trouble.pods.iter().map(String::as_str).collect();
    for pod in item.pods.iter().filter(|pod| ailing.contains(pod.name())) {
        names.push(subject_of(Kind::Pod, pod.name()));
        names.extend(pod.claims().map(|claim| subject_of(Kind::Claim, claim)));
        // An ended pod's address may be another's by now.
        names.extend(pod.status.pod_ip.clone().filter(|_| !pod.spec.host_network && !pod.has_ended()));
    }
    names
}

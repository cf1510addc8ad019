//! The answer of `inspect_workload`.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use jiff::Timestamp;
use mcp_common::{Table, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::room::room_left;
use super::{restarts, status};
use crate::model::time::age;
use crate::sources::kubernetes::wire::Kind;
use crate::sources::kubernetes::wire::event::Event;
use crate::sources::kubernetes::wire::node::Node;
use crate::sources::kubernetes::wire::pod::{Member, Pod};
use crate::sources::kubernetes::wire::template::{Container, PodTemplate};
use crate::tools::kubernetes::inventory::Item;
use crate::tools::kubernetes::judge::Judge;
use crate::tools::kubernetes::judge::symptom::gist;

const MOST_PODS: usize = 15;
const MOST_WARNINGS: usize = 8;

#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct Inspection {
    kind: String,
    name: String,
    namespace: Option<String>,
    context: String,
    status: String,
    created_at: Option<String>,
    last_success_at: Option<String>,
    pods: Table<PodRow>,
    containers: Table<ContainerRow>,
    node_selector: Option<String>,
    services: Vec<String>,
    claims: Vec<String>,
    /// Newest first. They may be over.
    warnings: Table<WarningRow>,
    #[serde(flatten)]
    node: NodeDetails,
}

#[derive(Default, Serialize, JsonSchema)]
struct NodeDetails {
    system: Option<String>,
    addresses: Vec<String>,
    allocatable: Option<String>,
    /// What its pods' requests leave of that.
    free_to_schedule: Option<String>,
    taints: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct PodRow {
    name: String,
    phase: String,
    ready: bool,
    restarts: u32,
    node: Option<String>,
    address: Option<String>,
    age: String,
    last_exit: Option<String>,
    problem: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct ContainerRow {
    name: String,
    init: bool,
    image: String,
    requests: Option<String>,
    limits: Option<String>,
    probes: Option<String>,
    environment_names: Option<String>,
    environment_from: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct WarningRow {
    last_at: String,
    count: u32,
    reason: String,
    message: String,
}

pub(crate) fn summary(item: &Item<'_>, judge: &Judge<'_>) -> String {
    let subject = text::capitalised(&item.subject());
    if let Some(trouble) = &item.trouble {
        return format!("{subject}: {}.", trouble.evidence());
    }
    let restarts = match restarts(item) as usize {
        count if count > 0 && item.is_workload() => format!(", with {}", text::count(count, "earlier restart")),
        _ => String::new(),
    };
    let is_ailing =
        |pod: &&&Pod| item.kind == Kind::Node && judge.symptom(pod).is_some_and(|symptom| symptom.is_fault());
    let ailing = match item.pods.iter().filter(is_ailing).count() {
        0 => String::new(),
        count => format!(" {count} of its pods have a problem of their own."),
    };
    format!("{subject}: no problem found; {}{restarts}.{ailing}", status(item))
}

impl Inspection {
    /// With a note if pods were left out.
    pub(crate) fn of(
        item: &Item<'_>,
        judge: &Judge<'_>,
        template: Option<PodTemplate>,
        now: Timestamp,
    ) -> (Self, Option<String>) {
        let mut pods: Vec<PodRow> = item.pods.iter().map(|pod| PodRow::of(pod, item, judge, now)).collect();
        pods.sort_by_key(|pod| (pod.problem.is_none(), Reverse(pod.restarts)));
        let cut = (pods.len() > MOST_PODS)
            .then(|| format!("Only the worst {MOST_PODS} of its {} pods are listed.", pods.len()));
        pods.truncate(MOST_PODS);
        let template = template.unwrap_or_default();
        let inits = template.init_containers.iter().map(|container| ContainerRow::of(container, true));
        let mains = template.containers.iter().map(|container| ContainerRow::of(container, false));
        let claims: BTreeSet<&str> =
            item.pods.iter().filter(|_| item.is_workload()).flat_map(|pod| pod.claims()).collect();
        let node = judge.node(item.name).filter(|_| item.kind == Kind::Node);
        let inspection = Self {
            kind: item.kind.to_string(),
            name: item.name.to_owned(),
            namespace: Some(item.namespace.to_owned()).filter(|name| !name.is_empty()),
            context: item.reading.cluster.context.clone(),
            status: status(item),
            created_at: item.created.map(|time| time.to_string()),
            last_success_at: item
                .controller
                .and_then(|cron| cron.status.last_successful_time)
                .map(|time| time.to_string()),
            pods: pods.into(),
            containers: inits.chain(mains).collect(),
            node_selector: template.node_selector.written(),
            services: item.services.iter().map(|service| service.metadata.name.clone()).collect(),
            claims: claims.into_iter().take(MOST_PODS).map(str::to_owned).collect(),
            warnings: warnings(item, node, judge),
            node: node.map(|node| NodeDetails::of(node, item)).unwrap_or_default(),
        };
        (inspection, cut)
    }
}

impl PodRow {
    fn of(pod: &Pod, item: &Item<'_>, judge: &Judge<'_>, now: Timestamp) -> Self {
        let exit = pod
            .members()
            .filter(|member| !member.is_one_step())
            .filter_map(Member::last_exit)
            .max_by_key(|exit| exit.finished_at);
        let problem = match judge.lost_with(pod).filter(|_| !pod.has_ended()) {
            Some(_) => Some("its node is not ready".to_owned()),
            None => judge.symptom(pod).map(|symptom| symptom.to_string()),
        };
        let is_on_node = item.kind == Kind::Node;
        Self {
            name: if is_on_node { format!("{}/{}", pod.metadata.namespace, pod.name()) } else { pod.name().to_owned() },
            phase: format!("{:?}", pod.status.phase),
            ready: pod.is_ready(),
            restarts: pod.restarts(),
            node: pod.spec.node_name.clone().filter(|_| !is_on_node),
            address: pod.status.pod_ip.clone(),
            age: age(pod.metadata.creation_timestamp, now),
            last_exit: exit.map(|exit| {
                let when = exit.finished_at.map(|time| format!(" at {time}")).unwrap_or_default();
                format!("{} ({}){when}", exit.code, exit.reason)
            }),
            problem,
        }
    }
}

impl ContainerRow {
    fn of(container: &Container, init: bool) -> Self {
        fn joined(words: impl Iterator<Item = impl AsRef<str>>) -> Option<String> {
            words.map(|word| word.as_ref().to_owned()).reduce(|all, next| all + ", " + &next)
        }
        Self {
            name: container.name.clone(),
            init,
            image: container.image.clone(),
            requests: container.resources.requests.written(),
            limits: container.resources.limits.written(),
            probes: joined(container.probes()),
            environment_names: joined(container.env.iter().map(|variable| &variable.name)),
            environment_from: joined(container.environment_sources()),
        }
    }
}

impl NodeDetails {
    fn of(node: &Node, item: &Item<'_>) -> Self {
        let (info, allocatable) = (&node.status.node_info, &node.status.allocatable);
        let system = format!("kubelet {}, {}, {}", info.kubelet_version, info.container_runtime_version, info.os_image);
        let amounts: Vec<String> = allocatable
            .iter()
            .filter(|(_, amount)| *amount != "0")
            .map(|(name, amount)| format!("{name}={amount}"))
            .collect();
        Self {
            system: (!info.kubelet_version.is_empty()).then_some(system),
            addresses: node.status.addresses.iter().map(|one| one.address.clone()).collect(),
            allocatable: (!amounts.is_empty()).then(|| amounts.join(", ")),
            free_to_schedule: room_left(node, &item.pods).filter(|_| item.reading.snapshot.namespace.is_none()),
            taints: node.spec.taints.iter().map(|taint| format!("{}:{}", taint.key, taint.effect)).collect(),
        }
    }
}

/// One for each reason, over the object and its pods.
fn warnings(item: &Item<'_>, node: Option<&Node>, judge: &Judge<'_>) -> Table<WarningRow> {
    let own = item.controller.map(|controller| &controller.metadata).or(node.map(|node| &node.metadata));
    let jobs = item.jobs.iter().filter(|_| item.kind == Kind::CronJob).map(|job| (&Kind::Job, &job.metadata));
    let pods = item.pods.iter().filter(|_| item.is_workload()).map(|pod| (&Kind::Pod, &pod.metadata));
    let objects = own.map(|own| (&item.kind, own)).into_iter().chain(jobs).chain(pods);
    let mut events: Vec<&Event> = objects.flat_map(|(kind, object)| judge.warnings_about(kind, object)).collect();
    let has_node = |name: &str| item.pods.iter().any(|pod| pod.name() == name && pod.spec.node_name.is_some());
    events.retain(|event| event.reason != "FailedScheduling" || !has_node(&event.involved_object.name));
    events.sort_by_key(|event| Reverse(event.last_seen()));
    let mut rows: Vec<WarningRow> = Vec::new();
    for event in events {
        if let Some(row) = rows.iter_mut().find(|row| row.reason == event.reason) {
            row.count = row.count.saturating_add(event.count());
        } else if rows.len() < MOST_WARNINGS {
            let (last_at, reason) = (format!("{:.0}", event.last_seen()), event.reason.clone());
            rows.push(WarningRow { last_at, count: event.count(), reason, message: gist(&event.message) });
        }
    }
    rows.into()
}

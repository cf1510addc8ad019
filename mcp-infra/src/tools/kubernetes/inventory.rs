//! Gathers a cluster's objects under what people call them by: pods under their workload, and Jobs under their CronJob.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;

use super::judge::trouble::Trouble;
use super::load::Reading;
use crate::model::survey::{Severity, call};
use crate::sources::kubernetes::load::Snapshot;
use crate::sources::kubernetes::wire::controller::Controller;
use crate::sources::kubernetes::wire::pod::Pod;
use crate::sources::kubernetes::wire::{Kind, Labels, Metadata, Service};

/// The label that a ReplicaSet's name ends in, by the kind that made it.
const HASH_LABELS: [(&str, &str); 2] = [("pod-template-hash", "Deployment"), ("rollouts-pod-template-hash", "Rollout")];

/// A workload, a pod that none owns, a node, or a Service or claim that belongs to no workload.
pub(crate) struct Item<'a> {
    pub reading: &'a Reading,
    pub kind: Kind,
    /// Empty for a node.
    pub namespace: &'a str,
    pub name: &'a str,
    pub created: Option<Timestamp>,
    /// `None` if its kind is not read, or may not be.
    pub controller: Option<&'a Controller>,
    /// A Job itself, or a CronJob's.
    pub jobs: Vec<&'a Controller>,
    pub pods: Vec<&'a Pod>,
    /// Those that select its pods.
    pub services: Vec<&'a Service>,
    pub(super) trouble: Option<Trouble>,
}

impl<'a> Item<'a> {
    fn new(reading: &'a Reading, kind: Kind, namespace: &'a str, name: &'a str) -> Self {
        let (jobs, pods, services) = (Vec::new(), Vec::new(), Vec::new());
        Self { reading, kind, namespace, name, created: None, controller: None, jobs, pods, services, trouble: None }
    }

    fn of_object(reading: &'a Reading, kind: Kind, metadata: &'a Metadata) -> Self {
        Self {
            created: Some(metadata.creation_timestamp),
            ..Self::new(reading, kind, &metadata.namespace, &metadata.name)
        }
    }

    /// One pod, apart from its workload.
    pub(super) fn of_pod(reading: &'a Reading, pod: &'a Pod) -> Self {
        Self { pods: vec![pod], ..Self::of_object(reading, Kind::Pod, &pod.metadata) }
    }

    pub(crate) fn is_workload(&self) -> bool {
        !matches!(self.kind, Kind::Node | Kind::Service | Kind::Claim)
    }

    pub(super) fn severity(&self) -> Option<Severity> {
        self.trouble.as_ref().map(|trouble| trouble.severity)
    }

    pub(super) fn has_problem(&self) -> bool {
        self.severity() > Some(Severity::Info)
    }

    /// How many pods should be ready. `None` for what is meant to end.
    pub(super) fn wanted(&self) -> Option<usize> {
        let stated = self.controller.and_then(Controller::wanted).map(|count| count as usize);
        let lasting = self.pods.iter().filter(|pod| pod.runs_for_good() && !pod.has_ended());
        let seen = lasting.filter(|pod| pod.metadata.deletion_timestamp.is_none()).count();
        stated.or((seen > 0 && self.is_workload()).then_some(seen))
    }

    pub(super) fn ready(&self) -> usize {
        self.pods.iter().filter(|pod| pod.is_ready()).count()
    }

    /// "shop/api", or a node's name.
    pub(super) fn path(&self) -> String {
        path(self.namespace, self.name)
    }

    /// "deployment shop/api".
    pub(crate) fn subject(&self) -> String {
        subject(&self.kind, self.namespace, self.name)
    }

    pub(super) fn inspection_call(&self, has_several_contexts: bool) -> String {
        let path = self.path();
        let context = has_several_contexts.then_some(("context", self.reading.cluster.context.as_str()));
        call("inspect_workload", &[("name", path.as_str())].into_iter().chain(context).collect::<Vec<_>>())
    }
}

fn path(namespace: &str, name: &str) -> String {
    if namespace.is_empty() { name.to_owned() } else { format!("{namespace}/{name}") }
}

/// In the words of the rules for kube-state-metrics, so that both tell of one thing by one name.
pub(super) fn subject(kind: &Kind, namespace: &str, name: &str) -> String {
    let noun = match kind {
        Kind::Deployment | Kind::Job | Kind::Pod | Kind::Service => kind.name().to_lowercase(),
        Kind::Claim => "claim".to_owned(),
        Kind::Node => "Kubernetes node".to_owned(),
        other => other.to_string(),
    };
    format!("{noun} {}", path(namespace, name))
}

/// Not yet judged.
pub(crate) fn items(reading: &Reading) -> Vec<Item<'_>> {
    let Snapshot { nodes, pods, services, claims, .. } = &reading.snapshot;
    let mut items = workloads(reading);
    let unattached = attach_services(&mut items, services);
    items.extend(
        unattached.into_iter().map(|service| Item {
            services: vec![service],
            ..Item::of_object(reading, Kind::Service, &service.metadata)
        }),
    );
    let used: std::collections::HashSet<(&str, &str)> =
        pods.iter().flat_map(|pod| pod.claims().map(|claim| (pod.metadata.namespace.as_str(), claim))).collect();
    let unused = claims.iter().filter(|claim| {
        claim.status.phase == "Lost"
            || !used.contains(&(claim.metadata.namespace.as_str(), claim.metadata.name.as_str()))
    });
    items.extend(unused.map(|claim| Item::of_object(reading, Kind::Claim, &claim.metadata)));

    let mut on_node: HashMap<&str, Vec<&Pod>> = HashMap::new();
    for pod in pods.iter().filter(|pod| !pod.has_ended()) {
        on_node.entry(pod.spec.node_name.as_deref().unwrap_or_default()).or_default().push(pod);
    }
    items.extend(nodes.iter().map(|node| Item {
        pods: on_node.remove(node.metadata.name.as_str()).unwrap_or_default(),
        ..Item::of_object(reading, Kind::Node, &node.metadata)
    }));
    items
}

fn workloads(reading: &Reading) -> Vec<Item<'_>> {
    type Key<'a> = (&'a str, &'a str, Kind);
    fn entry<'m, 'a>(all: &'m mut BTreeMap<Key<'a>, Item<'a>>, reading: &'a Reading, key: Key<'a>) -> &'m mut Item<'a> {
        all.entry(key).or_insert_with_key(|(namespace, name, kind)| Item::new(reading, kind.clone(), namespace, name))
    }
    let (mut all, mut cron_job_of) = (BTreeMap::new(), HashMap::new());
    for (kind, controller) in &reading.snapshot.controllers {
        let Metadata { namespace, name, creation_timestamp, .. } = &controller.metadata;
        if let Some(owner) = controller.metadata.controller().filter(|owner| owner.kind == Kind::CronJob) {
            cron_job_of.insert((namespace.as_str(), name.as_str()), owner.name.as_str());
            entry(&mut all, reading, (namespace, &owner.name, Kind::CronJob)).jobs.push(controller);
        } else {
            let item = entry(&mut all, reading, (namespace, name, kind.clone()));
            (item.controller, item.created) = (Some(controller), Some(*creation_timestamp));
            item.jobs.extend((*kind == Kind::Job).then_some(controller));
        }
    }
    for pod in &reading.snapshot.pods {
        let namespace = pod.metadata.namespace.as_str();
        let (name, kind) = match owner(pod) {
            (job, Kind::Job) => {
                cron_job_of.get(&(namespace, job)).map_or((job, Kind::Job), |name| (*name, Kind::CronJob))
            }
            other => other,
        };
        let item = entry(&mut all, reading, (namespace, name, kind));
        item.pods.push(pod);
        if item.kind == Kind::Pod {
            item.created = Some(pod.metadata.creation_timestamp);
        }
    }
    all.into_values().collect()
}

/// A Deployment is told from its ReplicaSet's name, which saves listing every old ReplicaSet.
fn owner(pod: &Pod) -> (&str, Kind) {
    let Some(owner) = pod.metadata.controller().filter(|owner| owner.kind != Kind::Node) else {
        return (pod.name(), Kind::Pod);
    };
    let maker = HASH_LABELS.into_iter().filter(|_| owner.kind == Kind::ReplicaSet).find_map(|(label, kind)| {
        let name = owner.name.strip_suffix(pod.metadata.labels.get(label)?)?.strip_suffix('-')?;
        Some((name, Kind::from(kind.to_owned())))
    });
    maker.unwrap_or_else(|| (&owner.name, owner.kind.clone()))
}

/// Gives back those that select no pod, and none that a workload would make.
fn attach_services<'a>(items: &mut [Item<'a>], services: &'a [Service]) -> Vec<&'a Service> {
    let mut bearers: HashMap<_, Vec<(usize, &Labels)>> = HashMap::new();
    for (index, item) in items.iter().enumerate() {
        let of_pods = item.pods.iter().filter(|pod| !pod.has_ended()).map(|&pod| &pod.metadata.labels);
        for labels in item.controller.map(Controller::pod_labels).into_iter().chain(of_pods) {
            labels.iter().for_each(|label| bearers.entry((item.namespace, label)).or_default().push((index, labels)));
        }
    }
    let mut unattached = Vec::new();
    for service in services {
        let (namespace, selector) = (service.metadata.namespace.as_str(), &service.spec.selector);
        let candidates = selector.iter().map(|label| bearers.get(&(namespace, label)).map_or(&[][..], Vec::as_slice));
        let fewest = candidates.min_by_key(|candidates| candidates.len()).unwrap_or_default();
        let mut selected: Vec<usize> =
            fewest.iter().filter(|(_, labels)| selector.are_all_in(labels)).map(|(index, _)| *index).collect();
        selected.dedup();
        unattached.extend(selected.is_empty().then_some(service));
        for index in selected {
            items[index].services.push(service);
        }
    }
    unattached
}

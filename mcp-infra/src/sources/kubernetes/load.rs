//! All that one account may see of a cluster, or of one namespace.

use futures_util::future::join_all;
use mcp_common::{Error, Result, text};

use super::client::{Cluster, Listed, Resource};
use super::wire::controller::Controller;
use super::wire::event::Event;
use super::wire::node::Node;
use super::wire::pod::Pod;
use super::wire::template::{Described, PodTemplate};
use super::wire::{Claim, Kind, Named, Service};

const CONTROLLERS: [(Kind, Resource); 5] = [
    (Kind::Deployment, Resource::Deployments),
    (Kind::StatefulSet, Resource::StatefulSets),
    (Kind::DaemonSet, Resource::DaemonSets),
    (Kind::Job, Resource::Jobs),
    (Kind::CronJob, Resource::CronJobs),
];

#[derive(Default)]
pub(crate) struct Snapshot {
    /// `None` for all.
    pub namespace: Option<String>,
    /// The account may not list the whole cluster, so its context's namespace was read.
    pub is_confined: bool,
    pub pods: Vec<Pod>,
    pub controllers: Vec<(Kind, Controller)>,
    pub nodes: Vec<Node>,
    pub services: Vec<Service>,
    pub claims: Vec<Claim>,
    pub warnings: Vec<Event>,
    pub forbidden: Vec<Resource>,
    /// Lists that failed for another reason.
    pub failures: Vec<Error>,
}

impl Snapshot {
    /// Fails only if the pods cannot be listed.
    pub(crate) async fn read(cluster: &Cluster, namespace: Option<&str>) -> Result<Self> {
        match Self::read_in(cluster, namespace).await {
            Err(error) if namespace.is_none() && is_forbidden(&error) => {
                let own = Self::read_in(cluster, Some(cluster.default_namespace())).await?;
                Ok(Self { is_confined: true, ..own })
            }
            outcome => outcome,
        }
    }

    async fn read_in(cluster: &Cluster, namespace: Option<&str>) -> Result<Self> {
        let others = async {
            let controllers = join_all(CONTROLLERS.map(|(_, resource)| cluster.list(resource, namespace)));
            Ok(tokio::join!(
                controllers,
                cluster.list(Resource::Nodes, None),
                cluster.list(Resource::Services, namespace),
                cluster.list(Resource::Claims, namespace),
                cluster.list(Resource::Events, namespace),
            ))
        };
        let (pods, (controllers, nodes, services, claims, warnings)) =
            tokio::try_join!(cluster.list::<Pod>(Resource::Pods, namespace), others)?;
        if pods.iter().any(Pod::lacks_statuses) {
            return Err(Error::service(cluster.title(), "sent a running pod with no `containerStatuses`."));
        }
        let mut snapshot = Self { namespace: namespace.map(str::to_owned), pods, ..Self::default() };
        for ((kind, resource), listed) in CONTROLLERS.into_iter().zip(controllers) {
            let listed = snapshot.keep(resource, listed);
            snapshot.controllers.extend(listed.into_iter().map(|controller| (kind.clone(), controller)));
        }
        snapshot.nodes = snapshot.keep(Resource::Nodes, nodes);
        snapshot.services = snapshot.keep(Resource::Services, services);
        snapshot.claims = snapshot.keep(Resource::Claims, claims);
        snapshot.warnings = snapshot.keep(Resource::Events, warnings);
        Ok(snapshot)
    }

    fn keep<T: Listed>(&mut self, resource: Resource, listed: Result<Vec<T>>) -> Vec<T> {
        listed.unwrap_or_else(|error| {
            if is_forbidden(&error) {
                self.forbidden.push(resource);
            } else if !self.failures.contains(&error) {
                self.failures.push(error);
            }
            Vec::new()
        })
    }

    /// Whether any namespaced object was found.
    pub(crate) fn has_objects(&self) -> bool {
        !(self.pods.is_empty() && self.controllers.is_empty() && self.services.is_empty() && self.claims.is_empty())
    }

    /// Whether an object of this kind that was not found is known not to exist.
    pub(crate) fn has_listed(&self, kind: &Kind) -> bool {
        resource_of(kind).is_some_and(|resource| !self.forbidden.contains(&resource)) && self.failures.is_empty()
    }
}

pub(crate) fn is_forbidden(error: &Error) -> bool {
    error.status() == Some(403)
}

fn resource_of(kind: &Kind) -> Option<Resource> {
    let controller = CONTROLLERS.into_iter().find(|(known, _)| known == kind).map(|(_, resource)| resource);
    controller.or((*kind == Kind::Pod).then_some(Resource::Pods))
}

/// A list in a namespace that does not exist is empty, and no error. `None` if it exists, or if that cannot be told.
pub(crate) async fn missing_namespace(cluster: &Cluster, namespace: &str) -> Result<Option<Error>> {
    let all: Vec<Named> = match cluster.list(Resource::Namespaces, None).await {
        Err(error) if is_forbidden(&error) => return Ok(None),
        listed => listed?,
    };
    let names = || all.iter().map(|one| one.metadata.name.as_str());
    if names().any(|name| name == namespace) {
        return Ok(None);
    }
    let mut near = text::near_misses(namespace, names());
    near.extend(names().filter(|name| name.contains(namespace) && !near.contains(name)).collect::<Vec<_>>());
    let hint = if near.is_empty() {
        format!("It has {}.", text::some_of(names(), 20))
    } else {
        format!("Did you mean {}?", text::some_of(near, 5))
    };
    Ok(Some(Error::caller(format!("{} has no namespace \"{namespace}\". {hint}", cluster.title()))))
}

/// How the pods of one object are to be run. `None` if it has gone, or is of a kind that is not read.
pub(crate) async fn template(
    cluster: &Cluster,
    kind: &Kind,
    namespace: &str,
    name: &str,
) -> Result<Option<PodTemplate>> {
    let Some(resource) = resource_of(kind) else { return Ok(None) };
    let found: Vec<Described> = cluster.named(resource, namespace, name).await?;
    Ok(found.into_iter().find(|one| one.metadata.name == name).map(|one| one.spec.of_pods()))
}

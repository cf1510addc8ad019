//! The only requests that a cluster is sent: lists of a few kinds, and a container's log.

use std::sync::Arc;

use mcp_common::{Error, FailureCause, Reply, Request, Result, Service, Upstream, text};
use serde::de::DeserializeOwned;

use super::failure;
use super::finder::Context;
use super::log::{self, Log, Run, Span};
use super::session::Session;
use super::wire::Page;

pub(crate) static KUBERNETES: Service = Service::new("Kubernetes", "kubernetes");

/// As kubectl asks.
const PAGE_SIZE: usize = 500;
const MOST_OF_A_KIND: usize = 100_000;

/// Secrets and ConfigMaps are not among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resource {
    Pods,
    Events,
    Nodes,
    Namespaces,
    Services,
    Claims,
    Deployments,
    StatefulSets,
    DaemonSets,
    Jobs,
    CronJobs,
}

impl Resource {
    /// As a role names it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Pods => "pods",
            Self::Events => "events",
            Self::Nodes => "nodes",
            Self::Namespaces => "namespaces",
            Self::Services => "services",
            Self::Claims => "persistentvolumeclaims",
            Self::Deployments => "deployments",
            Self::StatefulSets => "statefulsets",
            Self::DaemonSets => "daemonsets",
            Self::Jobs => "jobs",
            Self::CronJobs => "cronjobs",
        }
    }

    fn path(self, namespace: Option<&str>) -> Vec<&str> {
        let group: &[&str] = match self {
            Self::Deployments | Self::StatefulSets | Self::DaemonSets => &["apis", "apps", "v1"],
            Self::Jobs | Self::CronJobs => &["apis", "batch", "v1"],
            _ => &["api", "v1"],
        };
        let namespace = namespace.filter(|_| !matches!(self, Self::Nodes | Self::Namespaces));
        let scope = namespace.into_iter().flat_map(|name| ["namespaces", name]);
        group.iter().copied().chain(scope).chain([self.name()]).collect()
    }
}

#[derive(Clone)]
pub(crate) struct Cluster {
    pub context: String,
    session: Arc<Session>,
    upstream: Upstream,
}

impl Cluster {
    pub(super) async fn open(context: &Context, session: Arc<Session>) -> Result<Self> {
        Ok(Self { context: context.name.clone(), upstream: session.upstream(&context.title).await?, session })
    }

    pub(crate) fn title(&self) -> &str {
        self.upstream.name()
    }

    /// The context's own.
    pub(crate) fn default_namespace(&self) -> &str {
        &self.session.default_namespace
    }

    /// Of events, only the warnings.
    pub(super) async fn list<T: Listed>(&self, resource: Resource, namespace: Option<&str>) -> Result<Vec<T>> {
        let request = Request::get(resource.path(namespace));
        let is_events = resource == Resource::Events;
        self.pages(resource, if is_events { request.query("fieldSelector", "type=Warning") } else { request }).await
    }

    /// At most one, through a list so that the right to list is enough. `name` is one that the cluster gave.
    pub(super) async fn named<T: Listed>(&self, resource: Resource, namespace: &str, name: &str) -> Result<Vec<T>> {
        let request = Request::get(resource.path(Some(namespace)));
        self.pages(resource, request.query("fieldSelector", format!("metadata.name={name}"))).await
    }

    pub(crate) async fn log(&self, run: &Run, span: Span) -> Result<Log> {
        let pod = Resource::Pods.path(Some(&run.namespace)).into_iter().chain([run.pod.as_str(), "log"]);
        self.fetch(log::request(Request::get(pod), run, span), log::parse).await
    }

    async fn pages<T: Listed>(&self, resource: Resource, request: Request) -> Result<Vec<T>> {
        let first = request.query("limit", PAGE_SIZE);
        let (mut items, mut request) = (Vec::new(), first.clone());
        // A page may be short or empty, so the pages are counted.
        for _ in 0..MOST_OF_A_KIND / PAGE_SIZE {
            let page: Page<T> = self.fetch(request, |reply| reply.json()).await?;
            items.extend(page.items);
            match page.metadata.next.filter(|token| !token.is_empty()) {
                Some(token) => request = first.clone().query("continue", token),
                None => return Ok(items),
            }
        }
        let most = text::count(MOST_OF_A_KIND, "object");
        Err(Error::service(self.title(), format!("has more {} than the limit of {most}.", resource.name())))
    }

    async fn fetch<T: Clone + Send + Sync + 'static>(
        &self,
        request: Request,
        parse: fn(&Reply) -> Result<T>,
    ) -> Result<T> {
        let error = match self.upstream.fetch(request, parse).await {
            Ok(parsed) => return Ok(Arc::unwrap_or_clone(parsed)),
            Err(error) => error,
        };
        let cause = error.service_failure().map(|failure| failure.cause);
        if error.status() == Some(401) || matches!(cause, Some(FailureCause::Tls | FailureCause::Unreachable)) {
            self.session.spoil();
        }
        Err(failure::of_request(error))
    }
}

pub(super) trait Listed: DeserializeOwned + Clone + Send + Sync + 'static {}

impl<T: DeserializeOwned + Clone + Send + Sync + 'static> Listed for T {}

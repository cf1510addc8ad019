//! `list_workloads` and `inspect_workload`.

use std::time::Duration;

use mcp_common::{Answer, Json, Paging, Result, Tool, call, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::time::Instant;

use super::KubernetesTools;
use super::answer::inspect::{self, Inspection};
use super::answer::list::{self, Listing};
use super::find::{Wanted, find};
use super::inventory::{self, Item};
use super::judge::{Judge, Standards, judged};
use super::load::{Readings, add_last_words};
use crate::sources::kubernetes::load::template;
use crate::sources::kubernetes::wire::Kind;

const TIME_FOR_LOGS: Duration = Duration::from_secs(8);

#[derive(Deserialize, JsonSchema)]
struct Place {
    /// Default: all.
    namespace: Option<String>,
    /// One of the configured contexts. Default: all.
    context: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct ListWorkloads {
    /// Part of a name or image.
    name: Option<String>,
    #[serde(flatten)]
    place: Place,
    /// Also nodes, finished Jobs and what is scaled to zero.
    all: Option<bool>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Deserialize, JsonSchema)]
struct InspectWorkload {
    /// A workload, pod or node: api, shop/api or sts/db.
    name: String,
    #[serde(flatten)]
    place: Place,
}

impl KubernetesTools {
    pub(super) fn tools() -> Vec<Tool<Self>> {
        tools![inspect_workload, list_workloads]
    }

    /// Kubernetes Deployments, StatefulSets, DaemonSets, Jobs and CronJobs, worst first: ready pods, restarts, image
    /// and what is wrong, with its cause. Example: namespace=shop.
    #[tool]
    async fn list_workloads(&self, Parameters(arguments): Parameters<ListWorkloads>) -> Result<Json<Listing>> {
        let readings = self.read(&arguments.place).await?;
        let mut items = judged(&readings.all, self.standards());
        let wanted = arguments.name.as_deref().map(Wanted::parse);
        items.retain(|item| list::is_about(item, wanted.as_ref()));
        let unread = add_last_words(&mut items, deadline_for_logs()).await;
        let shows_all = arguments.all.unwrap_or(wanted.is_some());
        let findings = list::findings(&items, &readings, arguments.name.as_deref(), shows_all);
        Answer::told(findings, Listing::of(&items, shows_all, readings.has_several_contexts, call::now()))
            .notes(readings.notes())
            .notes(unread)
            .paged(&arguments.paging, |listing| &mut listing.workloads)
    }

    /// One Kubernetes workload, pod or node: why it fails, its pods, warnings, limits, probes and the names (never the
    /// values) of its variables; what a node has free. Example: name=api.
    #[tool]
    async fn inspect_workload(&self, Parameters(arguments): Parameters<InspectWorkload>) -> Result<Json<Inspection>> {
        let readings = self.read(&arguments.place).await?;
        let found = find(readings.all.iter().flat_map(inventory::items).collect(), &arguments.name, &readings)?;
        let (judge, cluster) = (Judge::new(found.reading, self.standards()), &found.reading.cluster);
        let mut judged = [Item { trouble: judge.trouble(&found), ..found }];
        let unread = add_last_words(&mut judged, deadline_for_logs()).await;
        let [item] = judged;
        // A pod tells the set-up of a workload whose own object cannot be read.
        let template = match (item.controller, item.pods.last().filter(|_| item.is_workload())) {
            (Some(_), _) => template(cluster, &item.kind, item.namespace, item.name).await?,
            (None, Some(pod)) => template(cluster, &Kind::Pod, item.namespace, pod.name()).await?,
            (None, None) => None,
        };
        let (inspection, cut) = Inspection::of(&item, &judge, template, call::now());
        Ok(Answer::new(inspect::summary(&item, &judge), inspection).notes(readings.notes()).notes(unread).notes(cut))
    }
}

impl KubernetesTools {
    async fn read(&self, place: &Place) -> Result<Readings> {
        Readings::of(&self.kubernetes, place.context.as_deref(), place.namespace.as_deref()).await
    }

    fn standards(&self) -> Standards {
        Standards::at(call::now(), &self.thresholds)
    }
}

fn deadline_for_logs() -> Instant {
    Instant::now() + TIME_FOR_LOGS.min(call::time_left() / 2)
}

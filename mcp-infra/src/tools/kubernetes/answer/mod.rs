//! The answers of the two tools.

pub(super) mod inspect;
pub(super) mod list;
mod room;

use mcp_common::text;

use super::inventory::Item;
use crate::sources::kubernetes::wire::node::Node;
use crate::sources::kubernetes::wire::{Kind, Truth};

fn restarts(item: &Item<'_>) -> u32 {
    item.pods.iter().fold(0, |sum, pod| sum.saturating_add(pod.restarts()))
}

/// How it stands, apart from what is wrong with it.
fn status(item: &Item<'_>) -> String {
    let running = item.pods.iter().filter(|pod| !pod.has_ended()).count();
    let spec = item.controller.map(|controller| &controller.spec);
    match (&item.kind, item.wanted()) {
        (Kind::Node, _) => node_status(item),
        (Kind::Service | Kind::Claim, _) => "used by no pod".to_owned(),
        (_, Some(0)) if running == 0 => "scaled to zero".to_owned(),
        (_, Some(wanted)) => format!("{}/{wanted} ready", item.ready()),
        _ if running > 0 => format!("{} active", text::count(running, "pod")),
        _ if spec.is_some_and(|spec| spec.suspend) => "suspended".to_owned(),
        (Kind::CronJob, _) => {
            format!("scheduled {}", spec.and_then(|spec| spec.schedule.as_deref()).unwrap_or_default())
        }
        _ if item.trouble.is_some() => "failed".to_owned(),
        _ if item.jobs.iter().any(|job| job.status.conditions.when("Complete", Truth::True).is_none()) => {
            "waiting".to_owned()
        }
        _ => "finished".to_owned(),
    }
}

fn node_status(item: &Item<'_>) -> String {
    let node = item.reading.snapshot.nodes.iter().find(|node| node.metadata.name == item.name);
    let state = if node.is_some_and(Node::is_ready) { "ready" } else { "not ready" };
    let cordoned = if node.is_some_and(|node| node.spec.unschedulable) { ", cordoned" } else { "" };
    format!("{state}{cordoned}, {}", text::count(item.pods.len(), "pod"))
}

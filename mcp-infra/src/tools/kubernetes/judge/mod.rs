//! What is wrong in a cluster. An object's status proves a fault; an event only explains one.

mod container;
mod pod;
pub(super) mod symptom;
pub(super) mod trouble;

use std::cmp::Reverse;
use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp};

use super::inventory::{self, Item};
use super::load::Reading;
use crate::model::thresholds::Thresholds;
use crate::sources::kubernetes::wire::event::Event;
use crate::sources::kubernetes::wire::node::Node;
use crate::sources::kubernetes::wire::{Claim, Kind, Metadata};

/// What is merely slow, and shows no error, gets this long.
const SLOW_START: SignedDuration = SignedDuration::from_mins(5);

#[derive(Clone, Copy)]
pub(super) struct Standards {
    pub now: Timestamp,
    /// A crash that a restart has ended counts from here on, and so does a one-off pod's failure.
    pub recent_from: Timestamp,
    pub crash_loop_restarts: u32,
}

impl Standards {
    pub(super) fn at(now: Timestamp, thresholds: &Thresholds) -> Self {
        let recent_from = now.checked_sub(SignedDuration::from_hours(1)).unwrap_or(now);
        Self { now, recent_from, crash_loop_restarts: thresholds.crash_loop_restarts }
    }
}

pub(super) struct Judge<'a> {
    standards: Standards,
    reading: &'a Reading,
    /// By namespace and name, newest first.
    warnings: HashMap<(&'a str, &'a str), Vec<&'a Event>>,
    nodes: HashMap<&'a str, &'a Node>,
    claims: HashMap<(&'a str, &'a str), &'a Claim>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(reading: &'a Reading, standards: Standards) -> Self {
        let snapshot = &reading.snapshot;
        let mut newest_first: Vec<&Event> = snapshot.warnings.iter().collect();
        newest_first.sort_by_key(|event| Reverse(event.last_seen()));
        let mut warnings: HashMap<_, Vec<_>> = HashMap::new();
        for event in newest_first {
            let about = &event.involved_object;
            warnings.entry((about.namespace.as_str(), about.name.as_str())).or_default().push(event);
        }
        let nodes = snapshot.nodes.iter().map(|node| (node.metadata.name.as_str(), node)).collect();
        let claims = snapshot.claims.iter().map(|claim| ((&*claim.metadata.namespace, &*claim.metadata.name), claim));
        Self { standards, reading, warnings, nodes, claims: claims.collect() }
    }

    /// Newest first.
    pub(super) fn warnings_about(&self, kind: &Kind, object: &Metadata) -> Vec<&'a Event> {
        let named = self.warnings.get(&(object.namespace.as_str(), object.name.as_str())).into_iter().flatten();
        let is_this = |event: &&Event| {
            // A kubelet gives a node's name as its uid.
            let is_same = |uid: &String| *uid == object.uid || *kind == Kind::Node;
            event.involved_object.kind.as_ref() == Some(kind) && event.involved_object.uid.as_ref().is_none_or(is_same)
        };
        named.copied().filter(is_this).collect()
    }

    pub(super) fn node(&self, name: &str) -> Option<&'a Node> {
        self.nodes.get(name).copied()
    }

    fn has_passed(&self, length: SignedDuration, since: Timestamp) -> bool {
        self.standards.now.duration_since(since) >= length
    }
}

/// Everything in the clusters, worst first.
pub(super) fn judged<'a>(readings: impl IntoIterator<Item = &'a Reading>, standards: Standards) -> Vec<Item<'a>> {
    let mut all = Vec::new();
    for reading in readings {
        let judge = Judge::new(reading, standards);
        all.extend(inventory::items(reading).into_iter().map(|item| Item { trouble: judge.trouble(&item), ..item }));
    }
    all.sort_by_key(|item| (Reverse(item.severity()), item.severity().is_some() && item.kind != Kind::Node));
    all
}

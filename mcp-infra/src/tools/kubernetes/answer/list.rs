//! The answer of `list_workloads`.

use std::collections::BTreeSet;

use jiff::Timestamp;
use mcp_common::{Table, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::{restarts, status};
use crate::model::time::age;
use crate::sources::kubernetes::wire::Kind;
use crate::tools::kubernetes::find::Wanted;
use crate::tools::kubernetes::inventory::Item;
use crate::tools::kubernetes::judge::trouble::Trouble;
use crate::tools::kubernetes::load::Readings;

const MOST_TROUBLES_TOLD: usize = 3;

#[derive(Serialize, JsonSchema)]
pub(crate) struct Listing {
    pub workloads: Table<Row>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Row {
    /// Set when there are several.
    context: Option<String>,
    namespace: Option<String>,
    name: String,
    kind: String,
    status: String,
    restarts: Option<u32>,
    age: Option<String>,
    image: Option<String>,
    problem: Option<String>,
}

impl Listing {
    pub(crate) fn of(items: &[Item<'_>], shows_all: bool, has_several_contexts: bool, now: Timestamp) -> Self {
        let row = |item: &Item<'_>| Row {
            context: has_several_contexts.then(|| item.reading.cluster.context.clone()),
            namespace: Some(item.namespace.to_owned()).filter(|name| !name.is_empty()),
            name: item.name.to_owned(),
            kind: item.kind.to_string(),
            status: status(item),
            restarts: item.is_workload().then(|| restarts(item)),
            age: item.created.map(|created| age(created, now)),
            image: Some(images(item)).filter(|images| !images.is_empty()).map(|images| text::some_of(images, 3)),
            problem: item.trouble.as_ref().map(Trouble::evidence),
        };
        Self { workloads: items.iter().filter(|item| shows_all || is_active(item)).map(row).collect() }
    }
}

fn images<'a>(item: &Item<'a>) -> BTreeSet<&'a str> {
    let containers = item.pods.iter().filter(|_| item.is_workload()).flat_map(|&pod| &pod.spec.containers);
    // A digest is long, and says nothing to a reader.
    containers.filter_map(|container| container.image.split('@').next()).collect()
}

/// A Service or claim is listed only for its problem, and a node only where no one namespace is asked about.
pub(crate) fn is_about(item: &Item<'_>, wanted: Option<&Wanted>) -> bool {
    let is_listed = match item.kind {
        Kind::Node => item.reading.snapshot.namespace.is_none(),
        _ => item.is_workload() || item.trouble.is_some(),
    };
    let fits = |wanted: &Wanted| {
        let pods = item.pods.iter().filter(|_| item.is_workload()).map(|pod| pod.name());
        wanted.is_part_of(item) || images(item).into_iter().chain(pods).any(|text| wanted.is_in(text))
    };
    is_listed && wanted.is_none_or(fits)
}

fn is_active(item: &Item<'_>) -> bool {
    let has_work =
        item.kind == Kind::CronJob || item.wanted() > Some(0) || item.pods.iter().any(|pod| !pod.has_ended());
    item.trouble.is_some() || (item.is_workload() && has_work)
}

pub(crate) fn findings(items: &[Item<'_>], readings: &Readings, name: Option<&str>, shows_all: bool) -> Vec<String> {
    let namespace =
        readings.all.iter().map(|reading| reading.snapshot.namespace.as_ref()).collect::<Option<BTreeSet<_>>>();
    let place = namespace.map(|names| format!(" in namespace {}", text::list(names))).unwrap_or_default();
    let matching = name.map(|name| format!(" matching \"{}\"", text::truncate(name, 80))).unwrap_or_default();
    let count = |is_counted: fn(&Item<'_>) -> bool| items.iter().filter(|item| is_counted(item)).count();
    let (workloads, nodes) =
        (items.iter().filter(|item| item.is_workload()).count(), count(|item| item.kind == Kind::Node));
    let nodes = if nodes == 0 { String::new() } else { format!(" and {}", text::count(nodes, "node")) };
    let problems: Vec<&Item<'_>> = items.iter().filter(|item| item.has_problem()).collect();
    let verdict = match problems.len() {
        0 if items.is_empty() => String::new(),
        0 => ": no problem found".to_owned(),
        count => format!(": {}", text::count(count, "problem")),
    };
    let opening = if readings.gaps.is_empty() { "" } else { "Incomplete, see the notes. Of what was read, " };
    let mut sentences =
        vec![format!("{opening}{}{nodes}{matching}{place}{verdict}.", text::count(workloads, "workload"))];
    if readings.all.iter().any(|reading| reading.beyond_rights().is_some()) {
        sentences.push("The account may not see everything: see the notes.".to_owned());
    }
    sentences.extend(problems.iter().take(MOST_TROUBLES_TOLD).filter_map(|item| {
        Some(format!("{}: {}.", text::capitalised(&item.subject()), item.trouble.as_ref()?.evidence()))
    }));
    let most_restarts = items.iter().filter(|item| item.is_workload()).map(restarts).max().filter(|most| *most > 0);
    if let Some(most) = most_restarts.filter(|_| workloads > 1) {
        let whose = items.iter().filter(|item| item.is_workload() && restarts(item) == most).map(Item::subject);
        sentences.push(format!("Most restarts: {most}, by {}.", text::some_of(whose, MOST_TROUBLES_TOLD)));
    }
    let idle = count(|item| item.is_workload() && !is_active(item));
    if idle > 0 && !shows_all {
        sentences.push(format!("Left out: {idle} finished or scaled to zero, which `all` shows."));
    }
    sentences
}

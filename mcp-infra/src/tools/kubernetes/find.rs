//! Finds the one object that a caller means.

use mcp_common::{Error, Result, call, text};

use super::inventory::Item;
use super::load::Readings;
use crate::sources::kubernetes::wire::Kind;

/// As kubectl takes them, beside each kind's own name.
const SHORT_KINDS: [(&str, Kind); 10] = [
    ("deploy", Kind::Deployment),
    ("sts", Kind::StatefulSet),
    ("ds", Kind::DaemonSet),
    ("cj", Kind::CronJob),
    ("job", Kind::Job),
    ("po", Kind::Pod),
    ("no", Kind::Node),
    ("svc", Kind::Service),
    ("pvc", Kind::Claim),
    ("claim", Kind::Claim),
];

/// "api", "shop/api", "deploy/api", or a finding's subject: "deployment shop/api".
pub(super) struct Wanted {
    name: String,
    /// Each is a kind or a namespace.
    qualifiers: Vec<String>,
}

impl Wanted {
    pub(super) fn parse(typed: &str) -> Self {
        let typed = typed.to_lowercase();
        let parts =
            typed.split(['/', ' ']).filter(|part| !part.is_empty() && *part != "kubernetes" || typed.trim() == *part);
        let mut qualifiers: Vec<String> = parts.map(str::to_owned).collect();
        Self { name: qualifiers.pop().unwrap_or_default(), qualifiers }
    }

    fn admits(&self, kind: &Kind, namespace: &str) -> bool {
        let is_kind = |word: &str| {
            let word = word.split('.').next().unwrap_or(word);
            let is_own_name =
                [word, word.strip_suffix('s').unwrap_or(word)].contains(&kind.name().to_lowercase().as_str());
            is_own_name || SHORT_KINDS.iter().any(|(short, long)| *short == word && long == kind)
        };
        self.qualifiers.iter().all(|word| word == namespace || is_kind(word))
    }

    pub(super) fn is_part_of(&self, item: &Item<'_>) -> bool {
        self.admits(&item.kind, item.namespace) && item.name.contains(&self.name)
    }

    pub(super) fn is_in(&self, text: &str) -> bool {
        self.qualifiers.is_empty() && text.contains(&self.name)
    }
}

/// A workload or node by its name; else a pod, or the workload behind a Job or Service; else a part of a workload's name.
pub(crate) fn find<'a>(items: Vec<Item<'a>>, typed: &str, readings: &Readings) -> Result<Item<'a>> {
    let wanted = Wanted::parse(typed);
    let is_named = |kind: &Kind, namespace: &str, name: &str| name == wanted.name && wanted.admits(kind, namespace);
    let is_own_name = |item: &Item<'_>| is_named(&item.kind, item.namespace, item.name);
    let is_chief = |item: &Item<'_>| item.is_workload() || item.kind == Kind::Node;
    let pods = items.iter().filter(|item| item.is_workload() && item.kind != Kind::Pod).flat_map(|item| {
        let named = item.pods.iter().filter(|pod| is_named(&Kind::Pod, item.namespace, pod.name()));
        named.map(|pod| Item::of_pod(item.reading, pod))
    });
    let pods: Vec<Item<'a>> = pods.collect();
    let holds_named = |item: &Item<'_>| {
        let services = item.services.iter().map(|service| (Kind::Service, service.metadata.name.as_str()));
        let jobs = item.jobs.iter().map(|job| (Kind::Job, job.metadata.name.as_str()));
        let claims = item.pods.iter().flat_map(|pod| pod.claims()).map(|claim| (Kind::Claim, claim));
        services.chain(jobs).chain(claims).any(|(kind, name)| is_named(&kind, item.namespace, name))
    };
    let rank = |item: &Item<'_>| match () {
        () if is_own_name(item) && is_chief(item) => Some(0),
        () if is_own_name(item) || holds_named(item) => Some(1),
        () => (is_chief(item) && !wanted.name.is_empty() && wanted.is_part_of(item)).then_some(2),
    };
    let Some(best) = items.iter().chain(&pods).filter_map(rank).min() else {
        return Err(not_found(&items, &wanted, typed, readings));
    };
    let mut fitting: Vec<Item<'a>> = items.into_iter().chain(pods).filter(|item| rank(item) == Some(best)).collect();
    let describe = |item: &Item<'_>| {
        let place = readings.has_several_contexts.then(|| format!(" in context {}", item.reading.cluster.context));
        item.subject() + &place.unwrap_or_default()
    };
    if fitting.len() > 1 {
        return Err(Error::caller(format!(
            "\"{}\" fits several: {}. Name one of them, or give `namespace` or `context`.",
            text::truncate(typed, 80),
            text::some_of(fitting.iter().map(describe), 10)
        )));
    }
    let found = fitting.pop().ok_or_else(|| Error::internal("the best fit is gone"))?;
    if found.name != wanted.name {
        call::note(format!("\"{}\" is taken to mean {}.", text::truncate(typed, 80), describe(&found)));
    }
    Ok(found)
}

fn not_found(items: &[Item<'_>], wanted: &Wanted, typed: &str, readings: &Readings) -> Error {
    let chief = || items.iter().filter(|item| item.is_workload() || item.kind == Kind::Node);
    let near = text::near_misses(&wanted.name, chief().map(|item| item.name));
    // A pod that has been replaced still tells its workload.
    let is_near = |item: &&Item<'_>| near.contains(&item.name) || wanted.name.starts_with(&format!("{}-", item.name));
    let near: Vec<String> = chief().filter(is_near).map(Item::subject).collect();
    let hint = if near.is_empty() {
        "list_workloads has them all.".to_owned()
    } else {
        format!("Did you mean {}?", text::some_of(near, 5))
    };
    let opening = format!("No workload, pod or node is called \"{}\". {hint}", text::truncate(typed, 80));
    Error::caller([opening].into_iter().chain(readings.notes()).collect::<Vec<_>>().join(" "))
}

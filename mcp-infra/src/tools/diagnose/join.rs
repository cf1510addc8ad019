//! Makes one finding of each cause.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use mcp_common::text;

use super::flapping::fold_flapping;
use crate::model::survey::{Consumer, Finding, Origin, Severity, Topic};
use crate::model::units;

/// A container is named as a cause from this share of what all containers use.
const NOTABLE_SHARE: f64 = 0.2;
/// Below these, even the largest container explains nothing.
const NOTABLE_CPU_PERCENT: f64 = 25.0;
const NOTABLE_MEMORY_BYTES: f64 = 100.0 * units::MIB;
/// Parts of the names under which exporters of container metrics usually run.
const EXPORTER_NAMES: [&str; 3] = ["cadvisor", "exporter", "telegraf"];

/// An alert about a container names its exporter, such as "cadvisor:8080", and not its machine. It is moved to the machine
/// where that container is in trouble, if there is only one such machine and only one such exporter.
pub(super) fn place_container_alerts(findings: &mut [Finding], machines: &BTreeSet<String>) {
    let names_no_machine = |host: Option<&str>| match host {
        Some(host) if machines.contains(host) => false,
        None | Some("localhost" | "127.0.0.1" | "[::1]" | "host.docker.internal") => machines.len() == 1,
        Some(host) => !host.contains('.') && EXPORTER_NAMES.iter().any(|name| host.contains(name)),
    };
    let mut containers: BTreeMap<Topic, Vec<&mut Finding>> = BTreeMap::new();
    for finding in
        findings.iter_mut().filter(|finding| matches!(finding.topic, Topic::Container { namespace: None, .. }))
    {
        containers.entry(finding.topic.clone()).or_default().push(finding);
    }
    let only_host = |findings: &[&mut Finding]| {
        let host = &findings.first()?.host;
        findings.iter().all(|finding| finding.host == *host).then(|| host.clone())
    };
    for findings in containers.into_values() {
        let (mut alerts, measured): (Vec<_>, Vec<_>) =
            findings.into_iter().partition(|finding| alert_name(finding).is_some());
        alerts.retain(|alert| names_no_machine(alert.host.as_deref()));
        if let (Some(machine), Some(_)) = (only_host(&measured), only_host(&alerts)) {
            for alert in alerts {
                alert.host.clone_from(&machine);
            }
        }
    }
}

/// Hosts must already have their one name. Muted alerts are in the result, and the down targets that they silence are not.
pub(super) fn join(findings: Vec<Finding>) -> Vec<Finding> {
    let mut causes: BTreeMap<(Topic, Option<String>), Vec<Finding>> = BTreeMap::new();
    for finding in findings {
        // These topics say where they are, and an alert about one may name no host or another.
        let is_placed = matches!(finding.topic, Topic::TargetDown { .. } | Topic::Site(_) | Topic::Reported(_));
        let host = finding.host.clone().filter(|_| !is_placed);
        causes.entry((finding.topic.clone(), host)).or_default().push(finding);
    }
    let mut joined: Vec<Finding> = causes.into_values().flat_map(join_one_cause).collect();
    let kills: Vec<Finding> =
        joined.iter().filter(|finding| finding.origin == Origin::ContainerOomKill).cloned().collect();
    joined.retain(|finding| {
        let is_explained = |kill: &Finding| kill.host == finding.host && overlap(kill, finding);
        !(finding.topic == Topic::OomKill && finding.origin == Origin::Measured && kills.iter().any(is_explained))
    });
    joined
}

fn overlap(a: &Finding, b: &Finding) -> bool {
    let starts_before_end_of =
        |a: &Finding, b: &Finding| a.since.unwrap_or(Timestamp::MIN) <= b.ended.unwrap_or(Timestamp::MAX);
    starts_before_end_of(a, b) && starts_before_end_of(b, a)
}

fn join_one_cause(mut findings: Vec<Finding>) -> Vec<Finding> {
    // What was measured leads, as it has the figures.
    findings.sort_by_key(|finding| (alert_name(finding).is_some(), std::cmp::Reverse(finding.severity)));
    let (muted, unmuted): (Vec<_>, Vec<_>) = findings.into_iter().partition(is_muted);
    let is_down_on_purpose = !muted.is_empty()
        && unmuted
            .iter()
            .all(|finding| matches!(finding.topic, Topic::TargetDown { .. }) && alert_name(finding).is_none());
    if is_down_on_purpose {
        // Silencing the alert is how an operator says that a target is down on purpose.
        return muted.into_iter().chain(unmuted.into_iter().filter(|finding| finding.ended.is_some())).collect();
    }
    let mut episodes: Vec<Finding> = Vec::new();
    for finding in unmuted {
        let is_same =
            |lead: &&mut Finding| overlap(lead, &finding) && lead.severity.min(finding.severity) > Severity::Info;
        match episodes.iter_mut().find(is_same) {
            Some(lead) => merge_into(lead, &finding),
            None => episodes.push(finding),
        }
    }
    // An ongoing problem says who muted its alert.
    let muted_by_someone = |alert: &&Finding| matches!(alert.origin, Origin::MutedAlert { by: Some(_), .. });
    if let Some((alert, name)) =
        muted.iter().filter(muted_by_someone).find_map(|alert| Some((alert, alert_name(alert)?)))
    {
        for lead in episodes.iter_mut().filter(|lead| lead.ended.is_none() && alert_name(lead).is_none()) {
            lead.evidence = format!("{}; alert {name} is {}", lead.evidence.trim_end_matches('.'), alert.evidence);
        }
    }
    let mut episodes = fold_flapping(episodes);
    episodes.extend(muted);
    episodes
}

pub(super) fn is_muted(finding: &Finding) -> bool {
    matches!(finding.origin, Origin::MutedAlert { .. })
}

pub(super) fn alert_name(finding: &Finding) -> Option<&str> {
    match &finding.origin {
        Origin::Alert(name) | Origin::MutedAlert { name, .. } => Some(name),
        Origin::Measured | Origin::ContainerOomKill => None,
    }
}

fn merge_into(lead: &mut Finding, other: &Finding) {
    lead.severity = lead.severity.max(other.severity);
    lead.host = lead.host.take().or_else(|| other.host.clone().filter(|_| alert_name(other).is_none()));
    lead.since = lead.since.into_iter().chain(other.since).min();
    lead.ended = lead.ended.zip(other.ended).map(|(a, b)| a.max(b));
    let addition = match alert_name(other) {
        Some(name) if alert_name(lead) == Some(name) => return,
        Some(name) => format!("alert {name} {}", if other.ended.is_some() { "fired" } else { "is firing" }),
        // This machine is often read twice: directly, and through its node_exporter.
        None if repeats(&other.evidence, &lead.evidence) => return,
        None => other.evidence.clone(),
    };
    if !lead.evidence.contains(&addition) {
        lead.evidence = format!("{}; {addition}", lead.evidence.trim_end_matches('.'));
    }
}

/// Whether `said` has all the words of `new`, figures and their units aside.
fn repeats(new: &str, said: &str) -> bool {
    let said = text::words(said);
    let is_figure = |word: &String| word.starts_with(|c: char| c.is_ascii_digit()) || word.ends_with("ib");
    text::words(new).iter().all(|word| is_figure(word) || said.contains(word))
}

/// Adds to a host's present shortage of CPU or memory the containers that take the most of it.
pub(super) fn name_top_containers(finding: &mut Finding, consumers: &[Consumer]) {
    let (usage, least): (fn(&Consumer) -> f64, f64) = match finding.topic {
        Topic::Cpu => (|consumer| consumer.cpu_percent, NOTABLE_CPU_PERCENT),
        Topic::Memory => (|consumer| consumer.memory_bytes as f64, NOTABLE_MEMORY_BYTES),
        _ => return,
    };
    let mut local: Vec<&Consumer> =
        consumers.iter().filter(|consumer| finding.host.as_ref() == Some(&consumer.host)).collect();
    local.sort_by(|a, b| usage(b).total_cmp(&usage(a)));
    let least = least.max(NOTABLE_SHARE * local.iter().map(|consumer| usage(consumer)).sum::<f64>());
    let describe = |consumer: &&Consumer| match finding.topic {
        Topic::Cpu => format!("{} ({:.0}% of a core)", consumer.container, consumer.cpu_percent),
        _ => format!("{} ({})", consumer.container, units::bytes(consumer.memory_bytes)),
    };
    let named: Vec<String> = local.iter().filter(|consumer| usage(consumer) >= least).take(3).map(describe).collect();
    if !named.is_empty() && finding.ended.is_none() {
        finding.evidence = format!("{}; top containers: {}", finding.evidence, named.join(", "));
    }
}

//! Recognises one alert in the lists of its evaluator and of an Alertmanager.

use std::collections::{HashMap, HashSet};

use super::alert::{Alert, State};
use crate::prometheus::series::Labels;

/// External labels that only tell the servers of a redundant pair apart.
const REPLICA_LABELS: [&str; 4] = ["replica", "prometheus_replica", "rule_replica", "thanos_ruler_replica"];

type NameAndInstance<'a> = (&'a str, Option<&'a str>);

/// Finds the alerts that another may be a copy of.
pub(super) struct Index<'a>(HashMap<NameAndInstance<'a>, Vec<(usize, &'a Alert)>>);

impl<'a> Index<'a> {
    pub(super) fn new(alerts: impl IntoIterator<Item = &'a Alert>) -> Self {
        let mut index = HashMap::<_, Vec<_>>::new();
        for (position, alert) in alerts.into_iter().enumerate() {
            index.entry((alert.name(), alert.labels.get("instance"))).or_default().push((position, alert));
        }
        Self(index)
    }

    /// The position of the alert that became `sent`. On the way external labels are added, and relabelling may drop some.
    pub(super) fn origin_of(&self, sent: &'a Alert) -> Option<usize> {
        let candidates = self.0.get(&(sent.name(), sent.labels.get("instance")))?;
        let ranked = candidates.iter().filter_map(|(position, own)| {
            let (mut shared, mut dropped) = (0, 0);
            for (name, value) in own.labels.iter() {
                match sent.labels.get(name) {
                    Some(sent) if sent == value => shared += 1,
                    Some(_) => return None,
                    None => dropped += 1,
                }
            }
            let is_same_rule = own.expression.is_some() && own.expression == sent.expression;
            (dropped == 0 || is_same_rule).then_some((dropped == 0, shared, *position))
        });
        ranked.max().map(|(_, _, position)| position)
    }
}

/// Worst first. Alertmanager's copy wins, since only it knows of silences.
pub(super) fn merge(evaluated: &[Alert], received: &[Alert]) -> Vec<Alert> {
    let index = Index::new(evaluated);
    let origins: Vec<_> = received.iter().map(|alert| index.origin_of(alert)).collect();
    let mut copies = vec![0_usize; evaluated.len()];
    origins.iter().flatten().for_each(|origin| copies[*origin] += 1);
    let mut merged = Vec::new();
    for (alert, origin) in received.iter().zip(origins) {
        let evaluated_labels = origin.filter(|at| copies[*at] == 1).map(|at| evaluated[at].labels.clone());
        let expression = alert.expression.clone().or_else(|| evaluated[origin?].expression.clone());
        merged.push(Alert { evaluated_labels, expression, ..alert.clone() });
    }
    let unsent = evaluated.iter().enumerate().filter(|(position, _)| copies[*position] == 0);
    merged.extend(unsent.map(|(_, alert)| alert.clone()));

    merged.sort_by_cached_key(|alert| {
        let is_quiet = alert.state != State::Firing || alert.is_heartbeat();
        (is_quiet, alert.state, std::cmp::Reverse((alert.severity(), alert.since)), alert.labels.clone())
    });
    let mut seen = HashSet::new();
    merged.retain(|alert| {
        seen.insert(alert.labels.iter().filter(|(name, _)| !REPLICA_LABELS.contains(name)).collect::<Labels>())
    });
    merged
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(evaluated: &[&str], received: &[&str], expression: Option<&str>) -> Vec<String> {
        let read = |list: &[&str]| -> Vec<_> {
            let labelled = list.iter().map(|labels| Alert::labelled(&format!("alertname=A {labels}")));
            labelled.map(|alert| Alert { expression: expression.map(str::to_owned), ..alert }).collect()
        };
        merge(&read(evaluated), &read(received)).iter().filter_map(Alert::about).collect()
    }

    #[test]
    fn replicas_are_one_alert_and_clusters_are_not() {
        assert_eq!(merged(&["job=a"], &["job=a replica=1", "job=a replica=2"], None), ["job=a replica=1"]);
        assert_eq!(merged(&["job=a"], &["job=a dc=eu", "job=a dc=us"], None), ["dc=eu job=a", "dc=us job=a"]);
    }

    #[test]
    fn a_received_alert_stands_only_for_its_closest_origin() {
        assert_eq!(merged(&["job=a", "job=a path=/"], &["job=a path=/ dc=eu"], None), ["dc=eu job=a path=/", "job=a"]);
    }

    #[test]
    fn a_dropped_label_is_forgiven_only_within_one_rule() {
        assert_eq!(merged(&["job=a team=x"], &["job=a dc=eu"], Some("x > 1")), ["dc=eu job=a"]);
        assert_eq!(merged(&["job=a team=x"], &["job=a dc=eu"], None).len(), 2);
    }
}

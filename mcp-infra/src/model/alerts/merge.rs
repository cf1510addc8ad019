//! Recognises one alert in the lists of its evaluator and of an Alertmanager.

use std::collections::{HashMap, HashSet};

use super::alert::{Alert, State};
use crate::model::metrics::series::Labels;

/// External labels that only tell the servers of a redundant pair apart.
const REPLICA_LABELS: [&str; 4] = ["replica", "prometheus_replica", "rule_replica", "thanos_ruler_replica"];

type NameAndInstance<'a> = (&'a str, Option<&'a str>);
type Texts<'a> = Vec<&'a str>;

/// Finds the alerts that another may be a copy of. They are grouped by the names of their labels.
pub(crate) struct Index<'a>(HashMap<NameAndInstance<'a>, HashMap<Texts<'a>, Group<'a>>>);

#[derive(Default)]
struct Group<'a> {
    alerts: Vec<(usize, &'a Alert)>,
    /// For each set of names that a copy was seen to keep, the positions by `key`.
    by_kept: HashMap<Texts<'a>, HashMap<Vec<Option<&'a str>>, usize>>,
}

impl<'a> Index<'a> {
    pub(crate) fn new(alerts: impl IntoIterator<Item = &'a Alert>) -> Self {
        let mut index = HashMap::<_, HashMap<_, Group>>::new();
        for (position, alert) in alerts.into_iter().enumerate() {
            let groups = index.entry((alert.name(), alert.labels.get("instance"))).or_default();
            let names = alert.labels.iter().map(|(name, _)| name).collect();
            groups.entry(names).or_default().alerts.push((position, alert));
        }
        Self(index)
    }

    /// The position of the alert that became `sent`. On the way external labels are added, and relabelling may drop some.
    pub(crate) fn origin_of(&mut self, sent: &'a Alert) -> Option<usize> {
        let groups = self.0.get_mut(&(sent.name(), sent.labels.get("instance")))?;
        let ranked = groups.iter_mut().filter_map(|(names, group)| {
            let kept: Texts = names.iter().copied().filter(|name| sent.labels.get(name).is_some()).collect();
            let is_whole = kept.len() == names.len();
            // Where labels were dropped, only the rule's expression can show that it is the same alert.
            let key = |alert: &'a Alert| -> Vec<_> {
                let rule = (!is_whole).then_some(alert.expression.as_deref());
                kept.iter().map(|name| alert.labels.get(name)).chain(rule).collect()
            };
            let positions = group.by_kept.entry(kept.clone());
            let positions = positions.or_insert_with(|| group.alerts.iter().map(|&(at, own)| (key(own), at)).collect());
            let position = positions.get(&key(sent)).filter(|_| is_whole || sent.expression.is_some())?;
            Some((is_whole, kept.len(), *position))
        });
        ranked.max().map(|(_, _, position)| position)
    }
}

/// Worst first. Alertmanager's copy wins, since only it knows of silences.
pub(crate) fn merge(evaluated: &[Alert], received: &[Alert]) -> Vec<Alert> {
    let mut index = Index::new(evaluated);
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

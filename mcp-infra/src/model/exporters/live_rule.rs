//! The rules that a store has the series for, with their PromQL filled in.

use std::collections::HashSet;
use std::time::Duration;

use super::rule::{ANY_UP, IS_ZERO, Rule};
use super::table;
use crate::model::host::hardware::{ABSURD_CELSIUS, BOARD_CHIPS, LOWEST_LIMIT_CELSIUS};
use crate::model::host::snapshot::WRITABLE_ROOTS;
use crate::model::metrics::promql;
use crate::model::metrics::series::Labels;
use crate::model::survey::Topic;
use crate::model::thresholds::Thresholds;

/// In a condition, the rule's own series.
const SERIES: &str = "$series";

fn metric_of(selector: &str) -> &str {
    selector.split('{').next().unwrap_or(selector)
}

/// A rule, with one of its selectors that the store has series for.
pub(crate) struct LiveRule {
    pub rule: &'static Rule,
    pub series: String,
    thresholds: Thresholds,
}

impl LiveRule {
    /// `metrics` are the names that the store has.
    pub(crate) fn all(metrics: &[impl AsRef<str>], thresholds: &Thresholds) -> Vec<Self> {
        let stored: HashSet<&str> = metrics.iter().map(AsRef::as_ref).collect();
        let claimed: HashSet<&str> = table::rules().flat_map(Rule::selectors).map(metric_of).collect();
        let is_any_up = |metric: &&str| {
            let is_one_word = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric());
            metric.strip_suffix("_up").is_some_and(is_one_word) && !claimed.contains(metric)
        };
        let mut live = Vec::new();
        for rule in table::rules() {
            let selectors: Vec<&str> = match rule.series {
                ANY_UP => metrics.iter().map(AsRef::as_ref).filter(is_any_up).collect(),
                _ => rule.selectors().filter(|selector| stored.contains(metric_of(selector))).collect(),
            };
            live.extend(selectors.into_iter().map(|series| Self {
                rule,
                series: series.to_owned(),
                thresholds: *thresholds,
            }));
        }
        live
    }

    /// "nginx" for `nginx_up`.
    pub(crate) fn exporter(&self) -> &str {
        self.series.split('_').next().unwrap_or_default()
    }

    pub(crate) fn condition(&self) -> String {
        self.filled(self.rule.condition)
    }

    /// For a range query: the step's time while the condition holds, and 0 if it held only since the step before.
    pub(crate) fn held(&self, step: Duration) -> String {
        let now = format!("({}) * 0 + time()", self.condition());
        if self.rule.condition != IS_ZERO {
            return now;
        }
        // The aggregation drops the metric's name, which some stores keep on one half only.
        format!("max without (__name__) ({now} or min_over_time({}[{}s]) == 0)", self.series, step.as_secs())
    }

    /// `query` with its `$` names replaced.
    pub(crate) fn filled(&self, query: &str) -> String {
        let values = [
            (SERIES, self.series.clone()),
            ("$disk_percent", self.thresholds.lowest_disk_percent().to_string()),
            ("$disk_critical_percent", self.thresholds.disk_critical_percent.to_string()),
            ("$certificate_days", self.thresholds.certificate_days.to_string()),
            ("$crash_loop_restarts", self.thresholds.crash_loop_restarts.to_string()),
            ("$smart_verdict", table::SMART_VERDICT.to_owned()),
            ("$absurd_celsius", ABSURD_CELSIUS.to_string()),
            ("$lowest_limit_celsius", LOWEST_LIMIT_CELSIUS.to_string()),
            ("$board_chips", BOARD_CHIPS.join("|")),
            ("$writable_roots", WRITABLE_ROOTS.join("|")),
        ];
        values.iter().fold(query.to_owned(), |query, (name, value)| query.replace(name, value))
    }
}

/// The topic of the rule that reads the same series as an alert's expression, so that the two are one finding.
pub(crate) fn topic_of_alert(expression: &str, labels: &Labels) -> Option<Topic> {
    let metrics: Vec<_> = promql::selectors(expression).into_iter().map(|selector| selector.metric).collect();
    LiveRule::all(&metrics, &Thresholds::default()).iter().find_map(|live| {
        let known = |name: &str| labels.get(name).or((name == "exporter").then(|| live.exporter())).map(str::to_owned);
        Some(live.rule.subject.fill(&known)?.1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rules_with_series_are_live_and_an_interface_is_no_service() {
        let metrics = ["pg_up", "nextcloud_up", "node_network_up", "up", "queue_depth"];
        let live = LiveRule::all(&metrics, &Thresholds::default());
        assert_eq!(live.iter().map(|live| live.series.as_str()).collect::<Vec<_>>(), ["pg_up", "nextcloud_up"]);
    }

    #[test]
    fn an_alert_on_a_rules_series_has_that_rules_topic() {
        let labels: Labels = [("instance", "db:9187"), ("zpool", "tank")].into_iter().collect();
        let topics = ["pg_up == 0", "node_zfs_zpool_state{state!='online'} > 0", "queue_depth > 9"];
        assert_eq!(
            topics.map(|expression| topic_of_alert(expression, &labels)),
            [Some(Topic::Part("PostgreSQL at db:9187".into())), Some(Topic::Part("pool tank".into())), None]
        );
    }
}

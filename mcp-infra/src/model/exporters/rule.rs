//! What a rule is, and which rules a store has the series for.

use std::collections::HashSet;
use std::time::Duration;

use super::{table, template};
use crate::model::host::hardware::{ABSURD_CELSIUS, BOARD_CHIPS, LOWEST_LIMIT_CELSIUS};
use crate::model::metrics::promql;
use crate::model::metrics::series::Labels;
use crate::model::survey::{Severity, Topic};
use crate::model::thresholds::Thresholds;
use crate::sources::machine::mounts::WRITABLE_ROOTS;

/// In a condition, the rule's own series.
const SERIES: &str = "$series";
/// The commonest condition. It is also seen when it held only between two steps of a long period.
pub(super) const IS_ZERO: &str = "$series == 0";
/// As a rule's series: each metric named `something_up` that no other rule has.
pub(super) const ANY_UP: &str = "*_up";

pub(crate) struct Rule {
    /// What is being checked, for the list of what was: "ZFS pools".
    pub family: &'static str,
    /// A selector, or several joined by `or`. The rule is asked only if the store has one of their metrics.
    pub series: &'static str,
    /// PromQL that gives one series for each fault, with its `instance`. Its value is `{value}`.
    pub condition: &'static str,
    /// `Info` is for what is there and cannot be judged.
    pub severity: Severity,
    pub subject: Subject,
    /// A template for what follows the subject: "is {state}".
    pub evidence: &'static str,
    /// Queries that are asked only about what the condition found. Each adds its labels, and its value under its name.
    pub details: &'static [(&'static str, &'static str)],
    /// A query that is too costly to ask of every series. Only what it also finds is a fault.
    pub confirmation: Option<&'static str>,
    /// False where the condition is about a count or a date, whose start and end say nothing.
    pub has_periods: bool,
}

/// A template for a name, and what kind of thing has it. That decides which other findings have the same cause.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    Site(&'static str),
    Disk(&'static str),
    Raid(&'static str),
    Unit(&'static str),
    /// Of the host that reports it. The template has the noun too.
    Part(&'static str),
    /// Not of the host that reports it. The template has the noun too, and `{node}` is its host where known.
    Reported(&'static str),
}

impl Subject {
    pub(crate) fn template(self) -> &'static str {
        let (Self::Site(name)
        | Self::Disk(name)
        | Self::Raid(name)
        | Self::Unit(name)
        | Self::Part(name)
        | Self::Reported(name)) = self;
        name
    }

    /// The words for it, and its topic.
    pub(crate) fn fill(self, known: &impl Fn(&str) -> Option<String>) -> Option<(String, Topic)> {
        // One exporter names a device "sda", and another "/dev/sda".
        let name = template::fill(self.template(), known)?;
        let device = || name.replace("/dev/", "");
        Some(match self {
            Self::Site(_) if name.contains("://") => (format!("site {name}"), Topic::site(&name)),
            Self::Site(_) => (format!("probe of {name}"), Topic::site(&name)),
            Self::Disk(_) => (format!("disk {name}"), Topic::Disk(name)),
            Self::Raid(_) => (format!("RAID {}", device()), Topic::Raid(device())),
            Self::Unit(_) => (format!("unit {name}"), Topic::Unit(name)),
            Self::Part(_) => (device(), Topic::Part(device())),
            Self::Reported(_) => (name.clone(), Topic::Reported(name)),
        })
    }
}

impl Rule {
    /// The rest of an entry, unless it says otherwise.
    pub(super) const CRITICAL: Self = Self {
        family: "",
        series: "",
        condition: "$series == 1",
        severity: Severity::Critical,
        subject: Subject::Part(""),
        evidence: "",
        details: &[],
        confirmation: None,
        has_periods: true,
    };
    pub(super) const WARNING: Self = Self { severity: Severity::Warning, ..Self::CRITICAL };
    pub(super) const UNJUDGED: Self = Self { severity: Severity::Info, has_periods: false, ..Self::CRITICAL };

    fn selectors(&self) -> impl Iterator<Item = &'static str> {
        self.series.split(" or ").map(str::trim)
    }
}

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

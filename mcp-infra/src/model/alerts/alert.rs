//! An alert, whoever reported it.

use std::time::Duration;

use jiff::Timestamp;
use mcp_common::text;
use schemars::JsonSchema;
use serde::Serialize;

use crate::model::metrics::period::Period;
use crate::model::metrics::promql;
use crate::model::metrics::series::Labels;
use crate::model::survey::Severity;
use crate::model::wording::one_line;

pub(crate) const NAME: &str = "alertname";
pub(super) const SEVERITY: &str = "severity";
const ALWAYS_ON_SEVERITIES: [&str; 5] = ["none", "heartbeat", "watchdog", "deadman", "deadmansswitch"];
const LONGEST_TEXT: usize = 160;
pub(crate) const NO_DATA: &str = "The rule's query found no data";
pub(crate) const QUERY_FAILED: &str = "The rule's query failed";

/// In the order in which they are listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum State {
    #[default]
    Firing,
    Pending,
    Silenced,
    Inhibited,
    Resolved,
}

impl State {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Firing => "firing",
            Self::Pending => "pending",
            Self::Silenced => "silenced",
            Self::Inhibited => "inhibited",
            Self::Resolved => "resolved",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Alert {
    pub labels: Labels,
    /// As its rule gave them, before external labels were added. Set if it is the only copy of that alert.
    pub evaluated_labels: Option<Labels>,
    pub state: State,
    pub since: Option<Timestamp>,
    /// Of a pending alert, how long its rule wants the condition to hold.
    pub waits_for: Option<Duration>,
    pub summary: Option<String>,
    /// The rule's PromQL.
    pub expression: Option<String>,
    /// Who silenced it and until when, or which alerts inhibit it.
    pub muted_by: Option<String>,
    /// Where an Alertmanager routes it.
    pub receivers: Vec<String>,
    /// Grafana raised it because its rule's query failed or found nothing, not because the condition holds.
    pub is_query_fault: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct BrokenRule {
    pub rule: String,
    pub group: String,
    pub error: String,
}

/// An alerting rule that has no alert, pending or firing.
#[derive(Clone, Debug)]
pub(crate) struct InactiveRule {
    /// The alert that it would raise, with its name, labels, expression and wait.
    pub alert: Alert,
    pub group: String,
    pub is_broken: bool,
}

impl Alert {
    pub(crate) fn name(&self) -> &str {
        self.labels.get(NAME).unwrap_or("(unnamed)")
    }

    pub(crate) fn severity_label(&self) -> Option<&str> {
        [SEVERITY, "priority"].into_iter().find_map(|name| self.labels.get(name))
    }

    /// A missing or unknown severity counts as a warning, since the rule was written to notify someone.
    pub(crate) fn severity(&self) -> Severity {
        let labelled = self.severity_label().and_then(severity_named).unwrap_or(Severity::Warning);
        match (self.is_heartbeat(), self.is_query_fault) {
            (true, _) => Severity::Info,
            (_, true) => labelled.min(Severity::Warning),
            _ => labelled,
        }
    }

    /// It fires by design, to show that alerting works or to inhibit others. Its name proves nothing:
    /// "Heartbeat" is as often about one that stopped.
    pub(crate) fn is_heartbeat(&self) -> bool {
        let says_so = |severity: &str| ALWAYS_ON_SEVERITIES.contains(&text::words(severity).concat().as_str());
        self.expression.as_deref().is_some_and(promql::is_constant) || self.severity_label().is_some_and(says_so)
    }

    /// The labels that say what it is about.
    pub(crate) fn about(&self) -> Option<String> {
        let telling = self.labels.iter().filter(|(name, _)| ![NAME, SEVERITY, "grafana_folder"].contains(name));
        let pairs: Vec<_> = telling.map(|(name, value)| format!("{name}={}", brief(value))).collect();
        (!pairs.is_empty()).then(|| text::truncate(&pairs.join(" "), 2 * LONGEST_TEXT).into_owned())
    }
}

pub(crate) fn severity_named(word: &str) -> Option<Severity> {
    match text::words(word).concat().as_str() {
        "critical" | "crit" | "page" | "error" | "fatal" | "emergency" | "disaster" | "high" | "major" | "p0"
        | "p1" | "sev0" | "sev1" => Some(Severity::Critical),
        "warning" | "warn" => Some(Severity::Warning),
        "info" | "information" | "informational" | "notice" | "debug" | "none" => Some(Severity::Info),
        _ => None,
    }
}

/// Without those, such as `__alert_rule_uid__`, that only the sender understands.
pub(crate) fn public_labels<'a>(labels: impl Iterator<Item = (&'a str, &'a str)>) -> Labels {
    labels.filter(|(name, _)| !name.starts_with("__")).collect()
}

pub(crate) fn summary_in(annotations: Option<&Labels>) -> Option<String> {
    let mut texts =
        ["summary", "description", "message", "title"].into_iter().filter_map(|name| annotations?.get(name));
    texts.find(|text| !text.trim().is_empty()).map(brief)
}

/// One short line.
pub(crate) fn brief(text: &str) -> String {
    one_line(text, LONGEST_TEXT)
}

#[derive(Clone, Serialize, JsonSchema)]
pub(crate) struct SilenceRow {
    pub matchers: String,
    pub by: String,
    pub until: String,
    pub comment: String,
    /// How many it silences now.
    pub alert_count: usize,
}

pub(crate) struct Episode {
    pub alert: Alert,
    pub period: Period,
}

#[cfg(test)]
impl Alert {
    /// From labels written as `alertname=A job=b`.
    pub(super) fn labelled(labels: &str) -> Self {
        Self { labels: labels.split(' ').filter_map(|pair| pair.split_once('=')).collect(), ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_heartbeats_and_info_alerts_are_no_fire() {
        let cases = [
            ("alertname=Watchdog severity=none", Severity::Info),
            ("alertname=Pulse severity=Heartbeat", Severity::Info),
            ("alertname=Heartbeat severity=critical", Severity::Critical),
            ("alertname=Watchdog", Severity::Warning),
            ("alertname=Deployed severity=INFO", Severity::Info),
            ("alertname=WatchdogMissing severity=page", Severity::Critical),
            ("alertname=Slow priority=P1", Severity::Critical),
            ("alertname=Slow severity=ticket", Severity::Warning),
            ("job=nameless", Severity::Warning),
        ];
        for (labels, severity) in cases {
            let alert = Alert { expression: Some("x > 1".to_owned()), ..Alert::labelled(labels) };
            assert_eq!(alert.severity(), severity, "{labels}");
        }
    }

    #[test]
    fn an_expression_that_always_holds_makes_a_heartbeat() {
        let is_heartbeat = |expression: &str| {
            Alert { expression: Some(expression.to_owned()), ..Alert::labelled("alertname=A severity=page") }
                .is_heartbeat()
        };
        assert_eq!(["vector(1)", " vector( 1 ) > 0", "1"].map(is_heartbeat), [true; 3]);
        let others = ["time() - backup_last_success_seconds > 3600", "hour() == 3", "{job='a'}", "x or vector(1)"];
        assert_eq!(others.map(is_heartbeat), [false; 4]);
    }
}

//! One series that a rule's condition gave, and the finding that it makes.

use std::collections::HashMap;
use std::time::Duration;

use jiff::Timestamp;
use serde_json::json;

use crate::model::exporters::live_rule::LiveRule;
use crate::model::exporters::rule::Subject;
use crate::model::exporters::template;
use crate::model::host::concerns::{Concern, Predicate};
use crate::model::metrics::period::Period;
use crate::model::metrics::rewrite::narrowed;
use crate::model::metrics::series::{Labels, NAME_LABEL, Series};
use crate::model::survey::{Finding, Scope, Severity, Topic, call};
use crate::model::wording::one_line;
use crate::sources::prometheus::union::PART;

const LONGEST_LABEL: usize = 120;
/// A shorter fault that is over was a restart or one lost probe.
const SHORTEST_FAULT: Duration = Duration::from_mins(1);

pub(crate) struct Hit<'a> {
    /// Its rule's place among the live ones.
    pub rule: usize,
    pub live: &'a LiveRule,
    pub labels: Labels,
    /// `{value}`, and what the rule's details add.
    facts: HashMap<String, String>,
    pub period: Option<Period>,
}

/// Without those that only say which query a series came from.
pub(super) fn own_labels(labels: &Labels) -> Labels {
    labels.iter().filter(|(name, _)| ![NAME_LABEL, PART].contains(name)).collect()
}

impl<'a> Hit<'a> {
    pub(crate) fn present(rule: usize, live: &'a LiveRule, series: &Series) -> Self {
        let facts = HashMap::from([("value".to_owned(), series.last().to_string())]);
        Self { rule, live, labels: own_labels(&series.labels), facts, period: None }
    }

    pub(crate) fn past(rule: usize, live: &'a LiveRule, period: Period) -> Self {
        Self { rule, live, labels: own_labels(&period.labels), facts: HashMap::new(), period: Some(period) }
    }

    fn ended(&self) -> Option<Timestamp> {
        self.period.as_ref()?.end
    }

    pub(crate) fn instance(&self) -> &str {
        self.labels.get("instance").unwrap_or_default()
    }

    /// The labels that tell its subject from the others of its rule.
    pub(super) fn identity(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let in_subject = template::names(self.live.rule.subject.template()).filter(|name| *name != "instance");
        in_subject.chain(["instance"]).filter_map(|name| Some((name, self.labels.get(name)?)))
    }

    /// Whether `series` has no label that contradicts its own.
    pub(super) fn agrees_with(&self, series: &Series) -> bool {
        self.labels.iter().all(|(name, value)| series.labels.get(name).is_none_or(|other| other == value))
    }

    pub(super) fn add_detail(&mut self, name: &str, series: &Series) {
        self.facts.extend(series.labels.iter().map(|(label, value)| (label.to_owned(), value.to_owned())));
        // A figure is of the period's end, and says nothing of a fault that was over by then.
        if self.ended().is_none() {
            self.facts.insert(name.to_owned(), series.last().to_string());
        }
    }

    fn known(&self, name: &str) -> Option<String> {
        let exporter = || (name == "exporter").then(|| self.live.exporter());
        let value = self.labels.get(name).or_else(|| self.facts.get(name).map(String::as_str)).or_else(exporter)?;
        Some(one_line(value, LONGEST_LABEL))
    }

    /// A series that lacks a label of the wording is still a fault, and is shown as it is.
    pub(crate) fn concern(&self) -> Concern {
        let rule = self.live.rule;
        let known = |name: &str| self.known(name);
        let (subject, topic) = rule.subject.fill(&known).unwrap_or_else(|| {
            let subject = one_line(&format!("{} {}", rule.family, self.labels), LONGEST_LABEL);
            (subject.clone(), Topic::Reported(subject))
        });
        let predicate = match template::fill(rule.evidence.into_words(), &known) {
            Some(words) => rule.evidence.map(|_| words),
            None => Predicate::Verb(format!("has {}", self.live.condition())),
        };
        Concern::new(rule.severity, topic, subject, predicate)
    }

    fn host(&self) -> Option<String> {
        let instance = self.known("instance");
        match self.live.rule.subject {
            Subject::Reported(_) => self.known("node"),
            Subject::Site(_) => self.known("target").or(instance).filter(|probed| !probed.contains("://")),
            _ => instance,
        }
    }

    pub(crate) fn finding(&self, scope: &Scope) -> Finding {
        let mut finding = self.concern().into_finding("", self.next_call(scope));
        finding.host = self.host();
        let Some(period) = &self.period else { return finding };
        if period.end.is_some() {
            let is_brief = period.length(scope.window.end) < SHORTEST_FAULT;
            finding.severity = if is_brief { Severity::Info } else { Severity::Warning };
            finding.evidence = format!("{}, {}", finding.evidence, period.how_long(scope.window.end));
        }
        finding.evidence += &period.since_at_least();
        Finding { since: Some(period.start), ended: period.end, ..finding }
    }

    /// The history of the series that the rule reads.
    fn next_call(&self, scope: &Scope) -> String {
        // Double quotes, since the call is itself quoted for a shell.
        let matchers: Vec<_> = self.identity().map(|(name, value)| format!("{name}={}", json!(value))).collect();
        let query = narrowed(&self.live.series.replace('\'', "\""), &matchers.join(","));
        let [start, end] = [scope.window.start, scope.window.end].map(|time| format!("{time:.0}"));
        if scope.wants_history {
            call("query_prometheus", &[("query", &query), ("start", &start), ("end", &end)])
        } else {
            call("query_prometheus", &[("query", &query), ("start", "1d")])
        }
    }
}

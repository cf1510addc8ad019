//! The alerting rules that are quiet, and whether that can be for lack of their metrics.

use std::collections::{BTreeSet, HashSet};

use mcp_common::{duration, text};
use schemars::JsonSchema;
use serde::Serialize;

use crate::model::alerts::alert::{InactiveRule, brief};
use crate::model::metrics::promql;
use crate::model::wording::one_line;

const LONGEST_EXPRESSION: usize = 400;
const MOST_NAMED: usize = 5;

#[derive(Serialize, JsonSchema)]
pub(super) struct RuleRow {
    name: String,
    group: String,
    severity: Option<String>,
    expression: Option<String>,
    /// How long its condition must hold.
    fires_after: Option<String>,
    /// Whether all of them have had a sample in the last day.
    metrics_exist: Option<bool>,
    missing_metrics: Option<String>,
    #[serde(skip)]
    is_broken: bool,
}

impl RuleRow {
    /// `known` are the metrics of the store that the rule asks, where that is known.
    pub(super) fn new(
        InactiveRule { alert, group, is_broken }: &InactiveRule,
        known: Option<&HashSet<String>>,
    ) -> Self {
        let selectors = promql::selectors(alert.expression.as_deref().unwrap_or_default());
        // These two have series only while some alert is active.
        let metrics: BTreeSet<&str> =
            selectors.iter().map(|selector| selector.metric).filter(|name| !name.starts_with("ALERTS")).collect();
        let missing: Option<Vec<&str>> = known
            .filter(|_| !metrics.is_empty())
            .map(|known| metrics.into_iter().filter(|name| !known.contains(*name)).collect());
        Self {
            name: brief(alert.name()),
            group: brief(group),
            severity: alert.severity_label().map(brief),
            expression: alert.expression.as_deref().map(|expression| one_line(expression, LONGEST_EXPRESSION)),
            fires_after: alert.waits_for.map(duration::describe),
            metrics_exist: missing.as_ref().map(Vec::is_empty),
            missing_metrics: missing.filter(|missing| !missing.is_empty()).map(|missing| missing.join(", ")),
            is_broken: *is_broken,
        }
    }
}

/// Puts those first whose silence says least.
pub(super) fn summarise(rules: &mut [RuleRow]) -> String {
    if rules.is_empty() {
        return "No alerting rule is inactive.".to_owned();
    }
    rules.sort_by_key(|rule| (!rule.is_broken, rule.metrics_exist != Some(false)));
    let named = |label: &str, fits: fn(&RuleRow) -> bool| {
        let names: Vec<_> = rules.iter().filter(|rule| fits(rule)).map(|rule| &rule.name).collect();
        (!names.is_empty()).then(|| format!("{label} ({}): {}.", names.len(), text::some_of(names, MOST_NAMED)))
    };
    let sentences = [
        Some(format!("{}.", text::count(rules.len(), "inactive rule"))),
        named("Cannot be evaluated", |rule| rule.is_broken),
        named("With a metric that does not exist, so they may never fire", |rule| rule.metrics_exist == Some(false)),
        named("Their metrics were not checked", |rule| rule.metrics_exist.is_none()),
        rules.iter().all(|rule| rule.metrics_exist == Some(true)).then(|| "All their metrics exist.".to_owned()),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

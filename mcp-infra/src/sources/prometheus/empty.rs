//! Finds out why a query matched nothing.

use futures_util::future::join_all;
use mcp_common::{Result, text};

use super::client::Prometheus;
use crate::model::metrics::names::similar_names;
use crate::model::metrics::promql::{self, Selector};
use crate::model::metrics::series::{NAME_LABEL, quote};

const MOST_SELECTORS: usize = 4;
const MOST_MATCHERS: usize = 4;
const MOST_VALUES_LISTED: usize = 8;

/// Sentences on whether the query's metrics and label values exist.
pub(crate) async fn explain(prometheus: &Prometheus, query: &str) -> String {
    let selectors = promql::selectors(query);
    if selectors.is_empty() {
        return "Nothing matched, and the query names no single metric to look up.".to_owned();
    }
    look_up(prometheus, &selectors)
        .await
        .unwrap_or_else(|error| format!("Whether its metrics exist could not be checked: {error}"))
}

async fn look_up(prometheus: &Prometheus, selectors: &[Selector<'_>]) -> Result<String> {
    let known = &prometheus.label_values(NAME_LABEL, None).await?.data;
    let mut metrics: Vec<_> = selectors.iter().map(|selector| selector.metric).collect();
    metrics.sort_unstable();
    metrics.dedup();
    let unknown = metrics.iter().filter(|metric| !known.iter().any(|name| name == *metric));
    let unknown: Vec<_> = unknown.take(MOST_SELECTORS).map(|metric| unknown_metric(metric, known)).collect();
    if !unknown.is_empty() {
        return Ok(unknown.join(" "));
    }

    let matchers = selectors
        .iter()
        .flat_map(|selector| selector.equalities.iter().map(|(label, value)| (selector.metric, *label, *value)));
    let checks = matchers.take(MOST_MATCHERS).map(|(metric, label, value)| async move {
        let values = prometheus.label_values(label, Some(&format!("{{{NAME_LABEL}={}}}", quote(metric)))).await;
        unknown_value(metric, label, value, &values.ok()?.data)
    });
    let mut unmatched: Vec<_> = join_all(checks).await.into_iter().flatten().collect();
    unmatched.dedup();
    if !unmatched.is_empty() {
        return Ok(unmatched.join(" "));
    }
    Ok(format!(
        "{} {}. Either there were no samples at that time, or a matcher, comparison or join left none, \
         or a [window] is too short to hold two samples.",
        text::list(&metrics),
        if metrics.len() == 1 { "exists" } else { "exist" }
    ))
}

pub(crate) fn unknown_metric(metric: &str, known: &[String]) -> String {
    match similar_names(metric, known) {
        similar if similar.is_empty() => {
            format!("The metric {metric} does not exist, and none of the {} that do has a similar name.", known.len())
        }
        similar => {
            format!("The metric {metric} does not exist. Similar names: {}.", similar.join(", "))
        }
    }
}

fn unknown_value(metric: &str, label: &str, value: &str, values: &[String]) -> Option<String> {
    if values.iter().any(|known| known == value) {
        return None;
    }
    if values.is_empty() {
        return Some(format!("{metric} exists, but has no label {label}."));
    }
    let mut listed = similar_names(value, values);
    let others = values
        .iter()
        .map(String::as_str)
        .filter(|known| !listed.contains(known))
        .take(MOST_VALUES_LISTED - listed.len());
    listed.extend(others.collect::<Vec<_>>());
    let which = if listed.len() < values.len() {
        format!("Among its {} values", values.len())
    } else {
        "Its values".to_owned()
    };
    // As matchers, so that the values of a label such as `token` are masked like any other secret.
    let listed: Vec<_> = listed.into_iter().map(|known| format!("{label}={}", quote(known))).collect();
    Some(format!("{metric} exists, but not with {label}={}. {which}: {}.", quote(value), listed.join(", ")))
}

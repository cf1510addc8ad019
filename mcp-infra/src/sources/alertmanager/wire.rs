//! The JSON of Alertmanager's API, and the alerts and silences in it.

use std::collections::{BTreeSet, HashMap};

use jiff::Timestamp;
use mcp_common::duration::whole_second;
use mcp_common::text;
use serde::Deserialize;

use crate::model::alerts::alert::{
    Alert, NAME, NO_DATA, QUERY_FAILED, SilenceRow, State, brief, public_labels, summary_in,
};
use crate::model::metrics::series::{Labels, quote};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct WireAlert {
    pub labels: Labels,
    annotations: Option<Labels>,
    starts_at: Timestamp,
    pub fingerprint: String,
    status: AlertStatus,
    #[serde(rename = "generatorURL")]
    generator_url: Option<String>,
    receivers: Option<Vec<Receiver>>,
}

#[derive(Deserialize)]
struct Receiver {
    name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AlertStatus {
    /// Ids of silences.
    silenced_by: Option<Vec<String>>,
    /// Fingerprints of alerts.
    inhibited_by: Option<Vec<String>>,
}

impl WireAlert {
    pub(super) fn read(&self, names: &HashMap<&str, &str>, silences: &HashMap<&str, &WireSilence>) -> Alert {
        let credits: Vec<_> = (self.status.silenced_by.iter().flatten())
            .map(|id| silences.get(id.as_str()).map_or_else(|| format!("silence {id}"), |silence| silence.credit()))
            .collect();
        let inhibitors: BTreeSet<_> = (self.status.inhibited_by.iter().flatten())
            .map(|fingerprint| names.get(fingerprint.as_str()).copied().unwrap_or("another alert"))
            .collect();
        let (state, muted_by) = match (credits.is_empty(), inhibitors.is_empty()) {
            (true, true) => (State::Firing, None),
            (true, false) => (State::Inhibited, Some(text::list(inhibitors))),
            (false, _) => (State::Silenced, Some(credits.join("; "))),
        };
        // Grafana sends these under a name of its own, with the rule's name in another label.
        let query_fault = match (self.labels.get(NAME), self.labels.get("rulename")) {
            (Some("DatasourceNoData"), Some(_)) => Some(NO_DATA),
            (Some("DatasourceError"), Some(_)) => Some(QUERY_FAILED),
            _ => None,
        };
        let labels = self.labels.iter().filter_map(|(name, value)| match name {
            NAME if query_fault.is_some() => None,
            "rulename" if query_fault.is_some() => Some((NAME, value)),
            _ => Some((name, value)),
        });
        Alert {
            labels: public_labels(labels),
            evaluated_labels: None,
            state,
            since: Some(whole_second(self.starts_at)),
            waits_for: None,
            summary: query_fault.map(str::to_owned).or_else(|| summary_in(self.annotations.as_ref())),
            expression: self.expression(),
            muted_by,
            receivers: self.receivers.iter().flatten().map(|receiver| brief(&receiver.name)).collect(),
            is_query_fault: query_fault.is_some(),
        }
    }

    fn expression(&self) -> Option<String> {
        let (_, query) = self.generator_url.as_ref()?.split_once('?')?;
        let (_, expression) = url::form_urlencoded::parse(query.as_bytes()).find(|(name, _)| name == "g0.expr")?;
        Some(expression.into_owned())
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct WireSilence {
    pub id: String,
    pub status: SilenceStatus,
    ends_at: Timestamp,
    created_by: String,
    comment: String,
    matchers: Vec<Matcher>,
}

#[derive(Deserialize)]
pub(super) struct SilenceStatus {
    pub state: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Matcher {
    name: String,
    value: String,
    is_regex: bool,
    is_equal: Option<bool>,
}

impl WireSilence {
    fn credit(&self) -> String {
        let credit = format!("{} until {}", brief(&self.created_by), whole_second(self.ends_at));
        if self.comment.trim().is_empty() { credit } else { format!("{credit}: {}", brief(&self.comment)) }
    }

    pub(super) fn row(&self, alerts: &[WireAlert]) -> SilenceRow {
        let matchers = self.matchers.iter().map(|matcher| {
            let operator = match (matcher.is_equal.unwrap_or(true), matcher.is_regex) {
                (true, false) => "=",
                (true, true) => "=~",
                (false, false) => "!=",
                (false, true) => "!~",
            };
            format!("{}{operator}{}", matcher.name, quote(&matcher.value))
        });
        let is_silenced = |alert: &&WireAlert| alert.status.silenced_by.iter().flatten().any(|id| *id == self.id);
        SilenceRow {
            matchers: brief(&matchers.collect::<Vec<_>>().join(",")),
            by: brief(&self.created_by),
            until: whole_second(self.ends_at).to_string(),
            comment: brief(&self.comment),
            alert_count: alerts.iter().filter(is_silenced).count(),
        }
    }
}

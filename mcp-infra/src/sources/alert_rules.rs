//! Reads the rules of Prometheus and of Grafana, which share a shape, and the `ALERTS` series.

use std::collections::HashMap;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use mcp_common::duration::whole_second;
use mcp_common::{Error, Result};
use serde::Deserialize;
use serde_json::Value;

use crate::model::alerts::alert::{
    Alert, BrokenRule, InactiveRule, NAME, NO_DATA, QUERY_FAILED, State, brief, public_labels, summary_in,
};
use crate::model::metrics::period::from_unix_seconds;
use crate::model::metrics::series::{Labels, NAME_LABEL, Series};
use crate::sources::grafana::client::Grafana;
use crate::sources::prometheus::client::{Prometheus, lacks_the_path};

/// Go writes an empty list as null, but a list that is left out is not an empty one.
#[derive(Default, Deserialize)]
struct RuleGroups {
    #[serde(deserialize_with = "Option::deserialize")]
    groups: Option<Vec<Group>>,
}

#[derive(Deserialize)]
struct Group {
    name: String,
    #[serde(deserialize_with = "Option::deserialize")]
    rules: Option<Vec<Rule>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Rule {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    query: String,
    /// Seconds from pending to firing.
    #[serde(default)]
    duration: f64,
    #[serde(default)]
    health: String,
    last_error: Option<String>,
    labels: Option<Labels>,
    state: Option<String>,
    /// Grafana leaves out an empty list.
    alerts: Option<Vec<Instance>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Instance {
    labels: Labels,
    annotations: Option<Labels>,
    state: String,
    active_at: Option<Timestamp>,
}

/// What one evaluator of rules knows.
#[derive(Default)]
pub(crate) struct Evaluated {
    pub alerts: Vec<Alert>,
    pub broken: Vec<BrokenRule>,
    pub inactive: Vec<InactiveRule>,
    /// Each alerting rule's name and expression.
    pub rules: Vec<(String, Option<String>)>,
    /// Why some may be missing.
    pub gap: Option<Error>,
}

/// Empty for a store that has no rules API.
pub(crate) async fn of_prometheus(prometheus: &Prometheus, now: Timestamp) -> Result<Evaluated> {
    match prometheus.get::<RuleGroups>(&["rules"], &[]).await {
        Ok(fetched) => Ok(Evaluated { gap: fetched.require_complete().err(), ..fetched.data.read(now) }),
        Err(error) if lacks_the_path(&error) => Ok(Evaluated::default()),
        Err(error) => Err(error),
    }
}

/// `None` for a Grafana without unified alerting.
pub(crate) async fn of_grafana(grafana: &Grafana, now: Timestamp) -> Result<Option<Evaluated>> {
    #[derive(Deserialize)]
    struct Envelope {
        data: RuleGroups,
    }

    match grafana.get::<Envelope>(&["api", "prometheus", "grafana", "api", "v1", "rules"], &[]).await {
        Ok(envelope) => Ok(Some(envelope.data.read(now))),
        Err(error) if error.status() == Some(404) => Ok(None),
        Err(error) => Err(error),
    }
}

impl RuleGroups {
    fn read(&self, now: Timestamp) -> Evaluated {
        let mut evaluated = Evaluated::default();
        for group in self.groups.iter().flatten() {
            for rule in group.rules.iter().flatten() {
                let is_broken = matches!(rule.health.as_str(), "err" | "error");
                if is_broken {
                    let error = brief(rule.last_error.as_deref().unwrap_or("no reason given"));
                    evaluated.broken.push(BrokenRule { rule: rule.name.clone(), group: group.name.clone(), error });
                }
                if rule.kind == "alerting" {
                    let expression = rule.expression();
                    let unlisted = rule.unlisted_instance();
                    let instances = rule.alerts.iter().flatten().chain(&unlisted);
                    let mut alerts = instances.filter_map(|instance| rule.alert(instance, now)).peekable();
                    if alerts.peek().is_none() && rule.state.as_deref() != Some("pending") {
                        evaluated.inactive.push(InactiveRule {
                            alert: rule.unraised(),
                            group: group.name.clone(),
                            is_broken,
                        });
                    }
                    evaluated.alerts.extend(alerts.map(|alert| Alert { expression: expression.clone(), ..alert }));
                    evaluated.rules.push((rule.name.clone(), expression));
                }
            }
        }
        evaluated
    }
}

impl Rule {
    /// Grafana's `query` can be a JSON list of steps, some of which hold PromQL.
    fn expression(&self) -> Option<String> {
        let expression = match serde_json::from_str::<Vec<Value>>(&self.query) {
            Ok(steps) => steps.iter().filter_map(|step| step["model"]["expr"].as_str()).collect::<Vec<_>>().join(" | "),
            Err(_) => self.query.clone(),
        };
        (!expression.is_empty()).then_some(expression)
    }

    fn unraised(&self) -> Alert {
        Alert {
            labels: public_labels(self.labels.iter().flat_map(Labels::iter).chain([(NAME, self.name.as_str())])),
            expression: self.expression(),
            waits_for: Duration::try_from_secs_f64(self.duration).ok().filter(|wait| !wait.is_zero()),
            ..Alert::default()
        }
    }

    /// A rule that fires is an alert, even if its instances are left out.
    fn unlisted_instance(&self) -> Option<Instance> {
        let state = self.state.clone().filter(|state| state == "firing" && self.alerts.is_none())?;
        Some(Instance { labels: Labels::default(), annotations: None, state, active_at: None })
    }

    fn alert(&self, instance: &Instance, now: Timestamp) -> Option<Alert> {
        // Grafana adds a reason, as in "Normal (NoData)". A state that is new to us is not taken for a healthy one.
        let word = instance.state.split(' ').next().unwrap_or_default().to_lowercase();
        let state = match word.as_str() {
            "normal" | "inactive" => return None,
            "pending" => State::Pending,
            _ => State::Firing,
        };
        let query_fault = [("NoData", NO_DATA), ("Error", QUERY_FAILED)]
            .into_iter()
            .find_map(|(reason, meaning)| instance.state.contains(reason).then_some(meaning));
        // Prometheus counts from when the alert became pending; Grafana from its last change of state.
        let wait = SignedDuration::try_from_secs_f64(self.duration).ok().filter(|_| word == "firing");
        let since = instance.active_at.filter(|at| *at > Timestamp::UNIX_EPOCH).map(|at| {
            whole_second(at.checked_add(wait.unwrap_or_default()).ok().filter(|fired| *fired <= now).unwrap_or(at))
        });
        let of_rule = self.labels.iter().flat_map(Labels::iter).filter(|(_, value)| !value.contains("{{"));
        let labels: HashMap<_, _> = of_rule.chain([(NAME, self.name.as_str())]).chain(instance.labels.iter()).collect();
        Some(Alert {
            labels: public_labels(labels.into_iter()),
            state,
            since,
            waits_for: Duration::try_from_secs_f64(self.duration)
                .ok()
                .filter(|wait| state == State::Pending && !wait.is_zero()),
            summary: query_fault.map(str::to_owned).or_else(|| summary_in(instance.annotations.as_ref())),
            is_query_fault: matches!(word.as_str(), "nodata" | "error"),
            ..Alert::default()
        })
    }
}

/// From the series of `ALERTS`, and of `ALERTS_FOR_STATE`, whose value is when each became active.
pub(crate) fn from_series(series: &[Series]) -> Vec<Alert> {
    let labels = |series: &Series| public_labels(series.labels.iter().filter(|(name, _)| *name != "alertstate"));
    let named = |metric| series.iter().filter(move |series| series.labels.get(NAME_LABEL) == Some(metric));
    let starts: HashMap<_, _> = named("ALERTS_FOR_STATE").map(|series| (labels(series), series.last())).collect();
    let mut alerts = HashMap::new();
    for series in named("ALERTS") {
        let state = if series.labels.get("alertstate") == Some("pending") { State::Pending } else { State::Firing };
        // Without staleness markers, the pending series lingers beside the firing one.
        alerts.entry(labels(series)).and_modify(|known: &mut State| *known = state.min(*known)).or_insert(state);
    }
    let since = |labels: &Labels| from_unix_seconds(*starts.get(labels)?).map(whole_second);
    alerts
        .into_iter()
        .map(|(labels, state)| Alert { since: since(&labels), labels, state, ..Alert::default() })
        .collect()
}

//! Targets as rows, as a summary and as findings.

use std::collections::HashSet;
use std::time::Duration;

use jiff::Timestamp;
use mcp_common::duration::{self, whole_second};
use mcp_common::text::{self, some_of};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use crate::model::metrics::period::Period;
use crate::model::metrics::series::Labels;
use crate::model::survey::{Finding, Origin, Severity, Topic, call};
use crate::model::time::Window;
use crate::model::wording::shortened;

const LONGEST_ERROR: usize = 180;
const MOST_NAMED: usize = 3;
/// A shorter outage that is over was a missed scrape or a restart.
const SHORTEST_OUTAGE: Duration = Duration::from_mins(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Health {
    Down,
    Unknown,
    Up,
}

pub(crate) struct Target {
    pub job: String,
    pub instance: String,
    pub health: Health,
    pub error: Option<String>,
    pub outage: Option<Period>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct TargetRow {
    job: String,
    instance: String,
    state: Health,
    down_since: Option<String>,
    down_for: Option<String>,
    error: Option<String>,
}

/// Job and instance.
pub(crate) fn identity(labels: &Labels) -> (&str, &str) {
    (labels.get("job").unwrap_or_default(), labels.get("instance").unwrap_or_default())
}

impl Target {
    pub(crate) fn new(labels: &Labels, health: Health, error: Option<&str>) -> Self {
        let (job, instance) = identity(labels);
        let error = error.filter(|error| !error.is_empty()).map(cause);
        Self { job: job.to_owned(), instance: instance.to_owned(), health, error, outage: None }
    }

    fn down_since(&self) -> Option<Timestamp> {
        self.outage.as_ref().map(|outage| outage.start)
    }

    pub(super) fn row(&self, now: Timestamp) -> TargetRow {
        let length = |outage: &Period| {
            let over = if outage.began_earlier { "over " } else { "" };
            format!("{over}{}", duration::describe(outage.length(whole_second(now))))
        };
        TargetRow {
            job: self.job.clone(),
            instance: self.instance.clone(),
            state: self.health,
            down_since: self.down_since().map(|since| since.to_string()),
            down_for: self.outage.as_ref().map(length),
            error: self.error.clone(),
        }
    }

    pub(super) fn finding(&self) -> Finding {
        let at_least = self.outage.as_ref().map(Period::since_at_least).unwrap_or_default();
        Finding {
            severity: Severity::Critical,
            topic: Topic::TargetDown { job: self.job.clone(), instance: self.instance.clone() },
            origin: Origin::Measured,
            host: Some(self.instance.clone()).filter(|instance| !instance.is_empty()),
            subject: format!("target {}", self.job),
            evidence: format!("down: {}{at_least}", self.error.as_deref().unwrap_or("its scrapes fail")),
            since: self.down_since(),
            ended: None,
            next: call("list_scrape_targets", &[("state", "down")]),
        }
    }
}

/// Without the URL that a failed request's error opens with, which would crowd out the cause.
fn cause(error: &str) -> String {
    let is_request = ["Get \"", "error when scraping \""].iter().any(|opening| error.starts_with(opening));
    let cause = error.split_once("\": ").filter(|_| is_request).map_or(error, |(_, cause)| cause);
    shortened(cause, LONGEST_ERROR)
}

pub(super) fn past_finding(outage: &Period, window: Window) -> Finding {
    let target = Target::new(&outage.labels, Health::Down, None);
    let severity = match outage.end {
        Some(_) if outage.length(window.end) < SHORTEST_OUTAGE => Severity::Info,
        Some(_) => Severity::Warning,
        None => Severity::Critical,
    };
    // Double quotes, since the call is itself quoted for a shell.
    let query = format!("up{{job={},instance={}}}", json!(target.job), json!(target.instance));
    let [start, end] = [window.start, window.end].map(|time| whole_second(time).to_string());
    Finding {
        severity,
        evidence: format!(
            "{} down {}{}",
            if outage.end.is_some() { "was" } else { "had been" },
            outage.how_long(window.end),
            outage.since_at_least()
        ),
        since: Some(outage.start),
        ended: outage.end,
        next: call("query_prometheus", &[("query", &query), ("start", &start), ("end", &end)]),
        ..target.finding()
    }
}

pub(super) fn summarise(targets: &[Target]) -> String {
    let having = |health| targets.iter().filter(move |target| target.health == health);
    let (down, unknown, up) =
        (having(Health::Down).count(), having(Health::Unknown).count(), having(Health::Up).count());
    let jobs = targets.iter().map(|target| &target.job).collect::<HashSet<_>>().len();
    let all = format!("{} in {}", text::count(targets.len(), "target"), text::count(jobs, "job"));
    let named = some_of(having(Health::Down).map(|target| format!("{} ({})", target.instance, target.job)), MOST_NAMED);
    let waiting = if unknown > 0 { format!(", {unknown} not scraped yet") } else { String::new() };
    match (targets.len(), down) {
        (0, _) => "Prometheus lists no targets and has no current `up` series: nothing is being scraped.".to_owned(),
        (_, 0) => format!("{all}: none down, {up} up{waiting}."),
        _ => format!("{all}: {down} down, {up} up{waiting}. Down: {named}."),
    }
}

//! Targets that are or were down, as findings.

use std::time::Duration;

use mcp_common::duration::whole_second;
use serde_json::json;

use crate::model::metrics::period::Period;
use crate::model::survey::{Finding, Origin, Severity, Topic, call};
use crate::model::time::Window;
use crate::sources::prometheus::targets::{Health, Target};

/// A shorter outage that is over was a missed scrape or a restart.
const SHORTEST_OUTAGE: Duration = Duration::from_mins(1);

pub(super) fn present_finding(target: &Target) -> Finding {
    let at_least = target.outage.as_ref().map(Period::since_at_least).unwrap_or_default();
    Finding {
        severity: Severity::Critical,
        topic: Topic::TargetDown { job: target.job.clone(), instance: target.instance.clone() },
        origin: Origin::Measured,
        host: Some(target.instance.clone()).filter(|instance| !instance.is_empty()),
        subject: format!("target {}", target.job),
        evidence: format!("down: {}{at_least}", target.error.as_deref().unwrap_or("its scrapes fail")),
        since: target.down_since(),
        ended: None,
        next: call("list_scrape_targets", &[("state", "down")]),
    }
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
        ..present_finding(&target)
    }
}

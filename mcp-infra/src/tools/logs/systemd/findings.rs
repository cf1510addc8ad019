//! The findings about units and kills, and their words.

use mcp_common::text::{self, some_of};

use super::trouble::{LEAD_UP, Trouble};
use crate::model::logs::digest::last_error;
use crate::model::survey::{Finding, Origin, Scope, Severity, Topic, call};
use crate::model::units::bytes;
use crate::model::wording::one_line;
use crate::sources::systemd::kills::Kill;
use crate::sources::systemd::record::Record;
use crate::sources::systemd::units::Unit;

/// What a program such as Java exits with when it is asked to stop.
const STOPPED_BY_SIGTERM: u32 = 143;
const LONGEST_ERROR: usize = 160;
const MOST_VICTIMS: usize = 3;

impl Trouble {
    fn severity(&self) -> Severity {
        let is_down = |unit: &Unit| {
            unit.has_failed && unit.is_daemon && unit.timer.is_none() && unit.status != STOPPED_BY_SIGTERM
        };
        let is_crashing = self.is_looping && self.state.is_some();
        if is_crashing || self.state.as_ref().is_some_and(is_down) { Severity::Critical } else { Severity::Warning }
    }

    fn what_happened(&self) -> String {
        let how_often = text::count(self.failed_runs(), "time");
        let last_result = self.failures.last().map_or("", |failure| &failure.result);
        let limit = if self.hit_start_limit() { ", and reached its start limit" } else { "" };
        let Some(unit) = &self.state else {
            let verb = if self.is_looping { "keeps failing:" } else { "failed" };
            return format!("{verb} {how_often} ({last_result}){limit}");
        };
        let how = match unit.result.as_str() {
            "exit-code" if unit.status > 0 => format!("exit code {}", unit.status),
            "signal" | "core-dump" if unit.status > 0 => format!("signal {}", unit.status),
            // It is up again, for now.
            "success" if !last_result.is_empty() => last_result.to_owned(),
            other => other.to_owned(),
        };
        match &unit.timer {
            _ if self.is_looping => format!("crash loop, {} ({how})", text::count(unit.restarts, "restart")),
            Some(timer) => format!("the last run of {timer} failed ({how})"),
            None if self.failed_runs() > 1 => format!("failed {how_often} ({how}){limit}"),
            None => format!("failed ({how})"),
        }
    }

    /// The program's own log says more than systemd's "Failed with result".
    fn cause(&self) -> Option<String> {
        // Only its last run counts: systemd's line about the failure before that ends the previous one.
        let last_failure = self.log.iter().rposition(|record| record.failure.is_some()).unwrap_or(self.log.len());
        let run_start = self.log[..last_failure].iter().rposition(|record| record.failure.is_some()).unwrap_or(0);
        let own = |records: &'_ [Record]| -> Vec<Record> {
            records
                .iter()
                .filter(|record| !record.is_from_manager && !record.message.trim().is_empty())
                .cloned()
                .collect()
        };
        // A unit that hit its start limit wrote nothing in its last run.
        let own = Some(own(&self.log[run_start..])).filter(|run| !run.is_empty()).unwrap_or_else(|| own(&self.log));
        let lines = own.iter().map(|record| (record.time, record.message.as_str(), record.level));
        if let Some(error) = last_error(lines, LONGEST_ERROR) {
            return Some(format!("last error: {error}"));
        }
        let last = own.last().or(self.log.iter().rfind(|record| record.failure.is_none()))?;
        Some(format!("last line: {}", one_line(&last.message, LONGEST_ERROR)))
    }

    fn finding(&self, kills: &[Kill], scope: &Scope, host: &str) -> Finding {
        let cause = kills.last().map(|kill| format!("the kernel killed {}", victim(kill))).or_else(|| self.cause());
        let lead_up = self.lead_up(scope.now);
        let (since, until) = (format!("{:.0}", lead_up.start), format!("{:.0}", lead_up.end));
        let arguments = [("unit", self.name.as_str()), ("since", &since), ("until", &until)];
        Finding {
            severity: self.severity(),
            topic: Topic::Unit(self.name.clone()),
            origin: Origin::Measured,
            host: Some(host.to_owned()),
            subject: format!("unit {}", self.name),
            evidence: [Some(self.what_happened()), cause].into_iter().flatten().collect::<Vec<_>>().join("; "),
            since: self.since(),
            ended: self.ended(),
            next: call("get_logs", &arguments[..if self.is_present() && scope.wants_present { 2 } else { 3 }]),
        }
    }
}

pub(crate) fn findings(troubles: &[Trouble], mut kills: Vec<Kill>, scope: &Scope, host: &str) -> Vec<Finding> {
    let mut findings = Vec::new();
    for trouble in troubles {
        let is_its_own = |kill: &mut Kill| {
            kill.unit.as_ref() == Some(&trouble.name) && (trouble.is_present() || !scope.wants_present)
        };
        let own: Vec<_> = kills.extract_if(.., is_its_own).collect();
        findings.push(trouble.finding(&own, scope, host));
    }
    let (in_containers, others): (Vec<_>, Vec<_>) = kills.into_iter().partition(|kill| kill.container.is_some());
    // Docker's finding about a killed container stands in for `OomKill`, and must not hide another victim.
    let topic = if in_containers.is_empty() { Topic::OomKill } else { Topic::Other("OOM kills".to_owned()) };
    findings.extend(of_kills(&others, topic, scope, host));
    findings.extend(of_kills(&in_containers, Topic::OomKill, scope, host));
    findings
}

fn of_kills(kills: &[Kill], topic: Topic, scope: &Scope, host: &str) -> Option<Finding> {
    let (first, last) = (kills.first()?, kills.last()?);
    let mut victims: Vec<&Kill> = Vec::new();
    for kill in kills.iter().rev() {
        if !victims.iter().any(|known| known.process == kill.process) {
            victims.push(kill);
        }
    }
    let victims = some_of(victims.into_iter().map(victim), MOST_VICTIMS);
    let since = format!("{:.0}", last.time - LEAD_UP);
    Some(Finding {
        severity: Severity::Warning,
        topic,
        origin: Origin::Measured,
        host: Some(host.to_owned()),
        subject: "OOM kills".to_owned(),
        evidence: format!("{}, the last at {:.0}: {victims}", text::count(kills.len(), "kill"), last.time),
        since: Some(first.time),
        // A kill counts for an hour, however far back the question goes.
        ended: Some(last.time).filter(|last| !scope.wants_present || scope.now.duration_since(*last).as_hours() >= 1),
        next: match (&last.container, &last.unit) {
            (Some(id), _) => call("inspect_docker_container", &[("name", id)]),
            (None, Some(unit)) => call("get_logs", &[("unit", unit), ("since", &since)]),
            (None, None) => call("list_processes", &[("sort", "memory")]),
        },
    })
}

/// "java (2.0 GiB, in shop.service, at its own memory limit)"
fn victim(kill: &Kill) -> String {
    let place = kill.container.as_ref().map(|id| format!("container {id}")).or(kill.unit.clone());
    let why = if kill.at_own_limit { "at its own memory limit" } else { "the machine was out of memory" };
    let details = [kill.resident_bytes.map(bytes), place.map(|place| format!("in {place}")), Some(why.to_owned())];
    format!("{} ({})", kill.process, details.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

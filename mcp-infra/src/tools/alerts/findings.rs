//! Which alerts, episodes and rules are findings, and in what words.

use jiff::Timestamp;
use mcp_common::duration::whole_second;

use crate::model::alerts::alert::{Alert, BrokenRule, Episode, State, brief};
use crate::model::alerts::topic::{host, rule_topic, topic};
use crate::model::survey::{Finding, Origin, Severity, call};
use crate::model::time::Window;

/// Pending alerts, heartbeats and those of severity info give no finding.
pub(super) fn of_alert(alert: &Alert) -> Option<Finding> {
    let name = alert.name().to_owned();
    let origin = match alert.state {
        State::Firing => Origin::Alert(name),
        State::Silenced | State::Inhibited => Origin::MutedAlert { name, by: alert.muted_by.clone() },
        State::Pending | State::Resolved => return None,
    };
    let severity = Some(alert.severity()).filter(|severity| *severity > Severity::Info)?;
    let detail = alert.summary.clone().or_else(|| alert.about().as_deref().map(brief));
    Some(Finding {
        severity,
        topic: topic(alert),
        origin,
        host: host(alert).map(str::to_owned),
        subject: format!("alert {}", alert.name()),
        evidence: match &alert.muted_by {
            Some(muter) => format!("{} by {muter}", alert.state.word()),
            None => detail.unwrap_or_else(|| "firing".to_owned()),
        },
        since: alert.since,
        ended: None,
        next: call("list_alerts", &[("state", alert.state.word())]),
    })
}

pub(super) fn of_episode(Episode { alert, period }: &Episode, window: Window) -> Option<Finding> {
    let about = alert.about().map_or(String::new(), |about| format!(" ({})", brief(&about)));
    let fired = if period.end.is_some() { "fired" } else { "had been firing" };
    let written = |time: Timestamp| whole_second(time).to_string();
    Some(Finding {
        evidence: format!("{fired} {}{}{about}", period.how_long(window.end), period.since_at_least()),
        since: Some(period.start),
        ended: period.end,
        next: call("list_alerts", &[("since", &written(window.start)), ("until", &written(window.end))]),
        ..of_alert(alert)?
    })
}

pub(super) fn of_broken_rule(broken: &BrokenRule) -> Finding {
    Finding {
        severity: Severity::Warning,
        topic: rule_topic(&broken.rule),
        origin: Origin::Measured,
        host: None,
        subject: format!("rule {}", broken.rule),
        evidence: format!("cannot be evaluated: {}", broken.error),
        since: None,
        ended: None,
        next: call("list_alerts", &[]),
    }
}

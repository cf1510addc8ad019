//! What a visit to a site means.

use std::time::Duration;

use jiff::Timestamp;
use mcp_common::duration;
use url::Url;

use crate::model::survey::{Finding, Origin, Severity, Topic, call};
use crate::sources::sites::visit::{Expiry, Visit, shown};

pub(super) fn finding(url: &Url, visit: Visit, certificate_days: u32, now: Timestamp) -> Option<Finding> {
    let (severity, evidence, since) = match visit {
        Err(down) => (Severity::Critical, format!("down: {}", down.cause), down.since),
        Ok(expiry) => {
            let Expiry { at, host } = expiry?;
            let left = Duration::try_from(at.duration_since(now)).unwrap_or_default();
            if left > Duration::from_hours(24) * certificate_days {
                return None;
            }
            let left = duration::describe(left);
            (Severity::Warning, format!("up, but the certificate of {host} expires in {left}, at {at}"), None)
        }
    };
    Some(Finding {
        severity,
        topic: Topic::Site(shown(url)),
        origin: Origin::Measured,
        host: None,
        subject: format!("site {}", shown(url)),
        evidence,
        since,
        ended: None,
        next: match (severity, since) {
            (Severity::Critical, None) => call("get_logs", &[("errors_only", "true")]),
            _ => call("get_logs", &[("contains", "certificate"), ("since", "2d")]),
        },
    })
}

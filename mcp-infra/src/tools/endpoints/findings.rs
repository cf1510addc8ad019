//! What a visit to a site means.

use std::time::Duration;

use jiff::Timestamp;
use mcp_common::duration;
use url::{Position, Url};

use crate::model::survey::{Finding, Origin, Severity, Topic, call};

/// For a site that is up, the first certificate to expire on the way to it.
pub(crate) type Visit = Result<Option<Expiry>, Down>;

pub(crate) struct Expiry {
    pub at: Timestamp,
    pub host: String,
}

pub(crate) struct Down {
    pub cause: String,
    pub since: Option<Timestamp>,
}

impl Down {
    pub(crate) fn because(cause: String) -> Self {
        Self { cause, since: None }
    }
}

/// Without its credentials, query and fragment.
pub(crate) fn shown(url: &Url) -> String {
    format!("{}://{}", url.scheme(), url[Position::BeforeHost..Position::AfterPath].trim_end_matches('/'))
}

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

//! Says why a request failed, and whether another try may help. No message holds the request's URL.

use std::time::Duration;

use reqwest::header::{AUTHORIZATION, LOCATION};
use reqwest::{Response, StatusCode};

use super::Endpoint;
use super::send::MAX_BODY_BYTES;
use crate::net::{CertificateFault, ConnectionFault};
use crate::{Error, FailureCause, ServiceFailure, duration, mask_secrets, text};

/// How long to hold back after a 429 that does not say.
const UNSTATED_PAUSE: Duration = Duration::from_secs(1);

/// One try that failed.
pub(super) struct FailedTry {
    pub(super) error: Error,
    pub(super) is_transient: bool,
    pub(super) retry_after: Option<Duration>,
}

impl FailedTry {
    fn new(failure: ServiceFailure, is_transient: bool) -> Self {
        Self { error: failure.into(), is_transient, retry_after: None }
    }
}

fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().map(ToString::to_string).unwrap_or_default()
}

fn whole_seconds(wait: Duration) -> String {
    duration::describe(Duration::from_secs(wait.as_secs() + u64::from(wait.subsec_nanos() > 0)))
}

pub(super) fn over_limit(endpoint: &Endpoint, wait: Duration) -> Error {
    let advice = format!("Try again in {}.", whole_seconds(wait));
    endpoint.failure(FailureCause::Timeout, "is at its rate limit.").with_advice(advice).into()
}

pub(super) fn timed_out(endpoint: &Endpoint, waited: Duration) -> FailedTry {
    let problem = format!("timed out: no whole reply within {}.", duration::describe(waited));
    FailedTry::new(endpoint.failure(FailureCause::Timeout, problem).with_advice("Try again, or ask for less."), false)
}

pub(super) fn too_large(endpoint: &Endpoint) -> FailedTry {
    let problem = format!("sent more than the limit of {} MB.", MAX_BODY_BYTES >> 20);
    FailedTry::new(endpoint.failure(FailureCause::Shape, problem).with_advice("Ask for less."), false)
}

pub(super) fn cut_off(endpoint: &Endpoint, error: reqwest::Error) -> FailedTry {
    let problem = format!("sent a reply that was cut off or damaged: {}.", root_cause(&error.without_url()));
    FailedTry::new(endpoint.failure(FailureCause::Shape, problem), true)
}

pub(super) fn unreachable(endpoint: &Endpoint, error: reqwest::Error) -> FailedTry {
    let (address, section, is_timeout) = (&endpoint.shown_url, endpoint.service.section, error.is_timeout());
    let fault = ConnectionFault::of(error);
    let check_network = || format!("Check the network, and `url` in [{section}].");
    let (cause, advice) = match (&fault, endpoint.service.when_dropped) {
        (ConnectionFault::Certificate(fault), _) => (FailureCause::Tls, certificate_advice(fault, endpoint)),
        (ConnectionFault::Tls(_), _) => (FailureCause::Tls, format!("Check `url` in [{section}].")),
        (ConnectionFault::Forbidden(_), _) => (FailureCause::Denied, check_network()),
        (ConnectionFault::Dropped, Some(advice)) => (FailureCause::Unreachable, advice.to_owned()),
        _ => (FailureCause::Unreachable, check_network()),
    };
    let failure = endpoint.failure(cause, format!("could not be reached at {address}: {fault}.")).with_advice(advice);
    let said = if let ConnectionFault::Other(words) = fault { words } else { String::new() };
    FailedTry::new(ServiceFailure { said, ..failure }, cause == FailureCause::Unreachable && !is_timeout)
}

/// A reply whose status the client did not expect. `body` is its start.
pub(super) fn refused(
    endpoint: &Endpoint,
    response: &Response,
    body: &[u8],
    retry_after: Option<Duration>,
) -> FailedTry {
    let status = response.status();
    let said = mask_secrets(&endpoint.credentials().removed_from_message(&String::from_utf8_lossy(body))).into_owned();
    let hint = endpoint.service.hints.iter().find(|(words, _)| said.contains(words));
    let hint = hint.map(|(_, advice)| advice.replace("{section}", endpoint.service.section));
    let quote = text::one_line(&said);
    let quote = if quote.is_empty() || quote.starts_with('<') {
        String::new()
    } else {
        format!(": {}", text::truncate(&quote, 200))
    };
    let problem = format!("answered HTTP {status}{}.", quote.trim_end_matches('.'));
    let failure = ServiceFailure {
        status: Some(status.as_u16()),
        advice: hint.or_else(|| status_advice(endpoint, response, retry_after)),
        said,
        ..endpoint.failure(FailureCause::of_status(status.as_u16()), problem)
    };
    let is_limited = status == StatusCode::TOO_MANY_REQUESTS;
    let is_transient = is_limited || matches!(status.as_u16(), 408 | 500 | 502..=504);
    FailedTry {
        retry_after: retry_after.filter(|_| is_transient).or(is_limited.then_some(UNSTATED_PAUSE)),
        ..FailedTry::new(failure, is_transient)
    }
}

fn status_advice(endpoint: &Endpoint, response: &Response, retry_after: Option<Duration>) -> Option<String> {
    let (status, section) = (response.status(), endpoint.service.section);
    Some(match status.as_u16() {
        300..=399 => redirect_advice(response, section),
        401 | 403 if endpoint.has_no_login() => {
            "It has no login, so it refuses this address, as services do with those of data centres and VPNs. \
             Try from another network."
                .to_owned()
        }
        407 => "The proxy wants a login: put it in the proxy's address, as in http://user:password@proxy.".to_owned(),
        401 | 403 => login_advice(endpoint, status),
        404 => format!("Check `url` in [{section}]."),
        429 | 503 if retry_after.is_some() => {
            format!("Try again in {}.", whole_seconds(retry_after.unwrap_or_default()))
        }
        429 => "It is at its rate limit. Try again in a minute.".to_owned(),
        500 | 502..=599 => "Try again later.".to_owned(),
        _ => return None,
    })
}

fn certificate_advice(fault: &CertificateFault, endpoint: &Endpoint) -> String {
    let section = endpoint.service.section;
    match fault {
        CertificateFault::Expired(_) | CertificateFault::NotValidYet => {
            "It must be renewed, unless this machine's clock is wrong.".to_owned()
        }
        CertificateFault::OtherName(_) => format!("Use that name in `url` in [{section}]."),
        CertificateFault::Untrusted if endpoint.service.default_url.is_some() => format!(
            "It may have left its issuer out, or this network may inspect HTTPS. To trust that issuer, set `ca_file` in [{section}]."
        ),
        CertificateFault::Untrusted => format!("To trust it or its CA, set `ca_file` in [{section}]."),
        CertificateFault::Other(_) => "It must be replaced.".to_owned(),
    }
}

fn login_advice(endpoint: &Endpoint, status: StatusCode) -> String {
    let cause = match (endpoint.headers.contains_key(AUTHORIZATION), status) {
        _ if endpoint.login.is_some() => "The login worked, but its token was refused: has the subscription ended?",
        (false, _) => "No token or password was sent.",
        (_, StatusCode::UNAUTHORIZED) => "The token or password is wrong, or has expired.",
        _ => "The token or user is not allowed to read this.",
    };
    let section = endpoint.service.section;
    format!("{cause} Check `token`, or `username` and `password`, and any tenant `headers`, in [{section}].")
}

fn redirect_advice(response: &Response, section: &str) -> String {
    let target =
        response.headers().get(LOCATION).and_then(|location| response.url().join(location.to_str().ok()?).ok());
    let target = target.map_or_else(|| "another address".to_owned(), |url| url.origin().ascii_serialization());
    format!(
        "The redirect to {target} was not followed: it may be a login page. If the service has moved, change `url` in [{section}]."
    )
}

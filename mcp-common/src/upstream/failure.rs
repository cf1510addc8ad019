//! Says why a request failed, and whether another try may help. No message holds the request's URL.

use std::time::Duration;

use reqwest::header::{AUTHORIZATION, LOCATION};
use reqwest::{Response, StatusCode};

use super::Endpoint;
use super::send::MAX_BODY_BYTES;
use crate::net::{Cause, CertificateFault};
use crate::{Error, duration, mask_secrets, text};

/// How long to hold back after a 429 that does not say.
const UNSTATED_PAUSE: Duration = Duration::from_secs(1);

pub(super) struct Failure {
    pub(super) error: Error,
    pub(super) is_transient: bool,
    pub(super) retry_after: Option<Duration>,
}

impl Failure {
    fn lasting(endpoint: &Endpoint, problem: String) -> Self {
        Self { error: Error::service(endpoint.service.name, problem), is_transient: false, retry_after: None }
    }

    fn transient(endpoint: &Endpoint, problem: String) -> Self {
        Self { is_transient: true, ..Self::lasting(endpoint, problem) }
    }
}

fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().map(ToString::to_string).unwrap_or_default()
}

fn whole_seconds(wait: Duration) -> String {
    duration::describe(Duration::from_secs(wait.as_secs() + u64::from(wait.subsec_nanos() > 0)))
}

pub(super) fn over_limit(endpoint: &Endpoint, wait: Duration) -> Error {
    Error::service(endpoint.service.name, format!("is at its rate limit. Try again in {}.", whole_seconds(wait)))
}

pub(super) fn timed_out(endpoint: &Endpoint, waited: Duration) -> Failure {
    let problem =
        format!("timed out: no whole reply within {}. Try again, or ask for less.", duration::describe(waited));
    Failure::lasting(endpoint, problem)
}

pub(super) fn too_large(endpoint: &Endpoint) -> Failure {
    Failure::lasting(endpoint, format!("sent more than the limit of {} MB. Ask for less.", MAX_BODY_BYTES >> 20))
}

pub(super) fn cut_off(endpoint: &Endpoint, error: reqwest::Error) -> Failure {
    Failure::transient(
        endpoint,
        format!("sent a reply that was cut off or damaged: {}.", root_cause(&error.without_url())),
    )
}

pub(super) fn unreachable(endpoint: &Endpoint, error: reqwest::Error) -> Failure {
    let (address, section, is_timeout) = (&endpoint.shown_url, endpoint.service.section, error.is_timeout());
    let cause = Cause::of(error);
    let advice = match (&cause, endpoint.service.when_dropped) {
        (Cause::Certificate(fault), _) => certificate_advice(fault, endpoint),
        (Cause::Tls(_), _) => format!("Check `url` in [{section}]."),
        (Cause::Dropped, Some(advice)) => advice.to_owned(),
        _ => format!("Check the network, and `url` in [{section}]."),
    };
    let is_transient = !is_timeout && !matches!(cause, Cause::Certificate(_) | Cause::Tls(_));
    Failure {
        is_transient,
        ..Failure::lasting(endpoint, format!("could not be reached at {address}: {cause}. {advice}"))
    }
}

/// A reply whose status the client did not expect. `body` is its start.
pub(super) fn refused(endpoint: &Endpoint, response: &Response, body: &[u8], retry_after: Option<Duration>) -> Failure {
    let (status, section) = (response.status(), endpoint.service.section);
    let body = mask_secrets(&endpoint.credentials().removed_from_message(&String::from_utf8_lossy(body))).into_owned();
    let advice = match status.as_u16() {
        // Loki's and Mimir's words. They come with a 401, which is then no wrong password.
        _ if body.contains("no org id") => {
            format!("The tenant header is missing: add `headers = {{ X-Scope-OrgID = \"<tenant>\" }}` to [{section}].")
        }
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
        _ => String::new(),
    };
    let said = text::one_line(&body);
    let said = if said.is_empty() || said.starts_with('<') {
        String::new()
    } else {
        format!(": {}", text::truncate(&said, 200))
    };
    let problem = format!("answered HTTP {status}{}. {advice}", said.trim_end_matches('.')).trim_end().to_owned();
    let is_limited = status == StatusCode::TOO_MANY_REQUESTS;
    let is_transient = is_limited || matches!(status.as_u16(), 408 | 500 | 502..=504);
    Failure {
        error: Error::Service { service: endpoint.service.name, status: Some(status.as_u16()), problem },
        is_transient,
        retry_after: retry_after.filter(|_| is_transient).or(is_limited.then_some(UNSTATED_PAUSE)),
    }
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
        (true, StatusCode::UNAUTHORIZED) => "The token or password is wrong, or has expired.",
        (true, _) => "The token or user is not allowed to read this.",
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

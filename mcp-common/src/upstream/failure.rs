//! Says why a request failed, and whether another try may help. No message holds the request's URL.

use std::time::Duration;

use reqwest::header::{AUTHORIZATION, LOCATION};
use reqwest::{Response, StatusCode};

use super::Endpoint;
use super::send::MAX_BODY_BYTES;
use crate::{Error, duration, text};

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

pub(super) fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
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
    let cause = root_cause(&error.without_url());
    if cause.contains("certificate") {
        let fix = certificate_advice(&cause, section);
        return Failure::lasting(
            endpoint,
            format!("at {address} has a certificate that is not trusted ({cause}). {fix}"),
        );
    }
    let problem = format!("could not be reached at {address}: {cause}. Check the network, and `url` in [{section}].");
    Failure { is_transient: !is_timeout, ..Failure::lasting(endpoint, problem) }
}

/// A reply whose status the client did not expect. `body` is its start.
pub(super) fn refused(endpoint: &Endpoint, response: &Response, body: &[u8], retry_after: Option<Duration>) -> Failure {
    let (status, section) = (response.status(), endpoint.service.section);
    let body = endpoint.without_secrets(&String::from_utf8_lossy(body));
    let advice = match status.as_u16() {
        // Loki's and Mimir's words. They come with a 401, which is then no wrong password.
        _ if body.contains("no org id") => {
            format!("The tenant header is missing: add `headers = {{ X-Scope-OrgID = \"<tenant>\" }}` to [{section}].")
        }
        300..=399 => redirect_advice(response, section),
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

fn certificate_advice(cause: &str, section: &str) -> String {
    let cause = cause.to_lowercase().replace(' ', "");
    if cause.contains("expired") {
        "It has expired: renew it, or check this machine's clock.".to_owned()
    } else if cause.contains("notvalidforname") {
        format!("It was issued for another name: use that one in `url` in [{section}].")
    } else if cause.contains("causedasendentity") {
        "It is a CA's own certificate, which a server may not use: issue one with CA:FALSE.".to_owned()
    } else {
        format!("If it uses a private CA, set `ca_file` in [{section}].")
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

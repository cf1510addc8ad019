//! A service's settings, checked and ready for use.

use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reqwest::header::{ACCEPT_ENCODING, AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use tokio::sync::Semaphore;
use url::Url;

use super::connector::Carrier;
use super::credentials::Credentials;
use super::ledger::Window;
use super::limiter::Limiter;
use super::login::Login;
use super::{Clients, Service};
use crate::config::{Config, ServiceSettings};
use crate::net::is_loopback;
use crate::net::{Trust, proxy_for};
use crate::{Error, FailureCause, Result, ServiceFailure};

pub(super) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
/// Prometheus runs 20 queries at once, and has other clients.
const MOST_IN_FLIGHT: usize = 16;

pub(super) struct Endpoint {
    pub(super) service: &'static Service,
    /// What errors and sources call it.
    pub(super) name: String,
    /// Starts its cache keys, so that two tenants of one address share no reply.
    pub(super) cache_scope: String,
    pub(super) url: Url,
    pub(super) shown_url: String,
    pub(super) headers: HeaderMap,
    pub(super) login: Option<Login>,
    pub(super) timeout: Duration,
    pub(super) limiter: Limiter,
    pub(super) clients: Arc<Clients>,
    /// Takes every request in place of a client.
    pub(super) carrier: Option<Carrier>,
    /// One for each request in flight.
    pub(super) turns: Arc<Semaphore>,
    pub(super) credentials: Arc<Credentials>,
}

impl Endpoint {
    pub(super) fn new(
        service: &'static Service,
        url: &str,
        settings: &ServiceSettings,
        config: &Config,
        clients: &Arc<Clients>,
        limits_folder: Option<&std::path::Path>,
    ) -> Result<Self> {
        let invalid = |key: &str, problem: &str| config.invalid(service.section, key, problem);
        let mut url = Url::parse(url.trim())
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or_else(|| invalid("url", "must be an address that starts with http:// or https://."))?;
        let login = take_login(&mut url);
        let login = match (&settings.username, &settings.password) {
            (Some(username), password) => Some((username.clone(), password.clone().unwrap_or_default())),
            (None, Some(_)) => return Err(invalid("password", "needs a `username`.")),
            (None, None) => login,
        };

        let mut secrets = Credentials::default();
        settings.headers.iter().for_each(|(name, value)| secrets.add_setting(name, value));
        url.query_pairs().for_each(|(name, value)| secrets.add_setting(&name, &value));
        let mut headers = usual_headers(&url);
        let mut token_login = None;
        let authorization = match (&settings.token, login, service.token_path) {
            (Some(token), ..) => Some(("Bearer", token.trim().trim_start_matches("Bearer ").to_owned())),
            (None, Some((_, password)), Some(_)) if password.is_empty() => {
                return Err(invalid("username", "needs a `password`."));
            }
            (None, Some((username, password)), Some(path)) => {
                token_login = Some(Login::new(&url, path, &username, &password));
                secrets.add(&password);
                None
            }
            (None, Some((username, password)), None) => {
                let encoded = STANDARD.encode(format!("{username}:{password}"));
                secrets.add(&password);
                Some(("Basic", encoded))
            }
            (None, None, _) => None,
        };
        if let Some((scheme, credential)) = authorization {
            let value = sensitive(&format!("{scheme} {credential}"));
            headers.insert(
                AUTHORIZATION,
                value.ok_or_else(|| invalid("token", "has a character that a header cannot hold."))?,
            );
            secrets.add(&credential);
        }
        for (name, value) in &settings.headers {
            let header = HeaderName::try_from(name).ok().zip(sensitive(value));
            let (name, value) =
                header.ok_or_else(|| invalid("headers", "has a name or value that a header cannot hold."))?;
            headers.insert(name, value);
        }

        let clients = match &settings.ca_file {
            Some(path) => {
                let trust = Trust::from_file(&config.resolve(path)).map_err(|problem| invalid("ca_file", &problem))?;
                Arc::new(clients.trusting(trust))
            }
            None => Arc::clone(clients),
        };
        let windows: Option<Vec<Window>> = match &settings.rate_limit {
            Some(limits) => limits.iter().map(|limit| Window::parse(limit)).collect(),
            None => service.default_rate_limit.iter().map(|limit| Window::parse(limit)).collect(),
        };
        let windows = windows.ok_or_else(|| invalid("rate_limit", r#"must be a list such as ["3/s", "30/min"]."#))?;
        let origin = crc32fast::hash(url.origin().ascii_serialization().as_bytes());
        let shared_file = limits_folder.map(|folder| folder.join(format!("{}-{origin:08x}.json", service.section)));
        Ok(Self {
            service,
            name: service.name.to_owned(),
            cache_scope: service.section.to_owned(),
            shown_url: url[..url::Position::AfterPath].trim_end_matches('/').to_owned(),
            url,
            headers,
            login: token_login,
            timeout: settings.timeout_seconds.map_or(DEFAULT_TIMEOUT, Duration::from_secs_f64),
            limiter: Limiter::new(windows, shared_file),
            clients,
            carrier: None,
            turns: Arc::new(Semaphore::new(MOST_IN_FLIGHT)),
            credentials: Arc::new(secrets),
        })
    }

    pub(super) fn failure(&self, cause: FailureCause, problem: impl Into<String>) -> ServiceFailure {
        ServiceFailure::new(&self.name, cause, problem)
    }

    /// A service may echo the credentials that it was sent.
    pub(super) fn credentials(&self) -> Arc<Credentials> {
        let issued = self.login.iter().flat_map(Login::recent_tokens);
        issued.fold(Arc::clone(&self.credentials), |mut all, token| {
            Arc::make_mut(&mut all).add(&token);
            all
        })
    }

    /// Whether the service is open to all, and was sent no credentials.
    pub(super) fn has_no_login(&self) -> bool {
        self.service.default_url.is_some()
            && self.service.token_path.is_none()
            && !self.headers.contains_key(AUTHORIZATION)
    }

    /// An error as it leaves: without credentials, and naming the proxy that may be its cause.
    pub(super) fn finished(&self, mut error: Error) -> Error {
        let clean = |message: &mut String| *message = self.credentials().removed_from_message(message).into_owned();
        match &mut error {
            Error::Caller(message) | Error::Operator(message) => clean(message),
            Error::Internal(_) => {}
            Error::Service(failure) => {
                [&mut failure.problem, &mut failure.said].into_iter().chain(&mut failure.advice).for_each(clean);
                // Through a tunnel, a status is the service's own.
                if let Some(proxy) =
                    proxy_for(&self.url).filter(|_| failure.status.is_none() || self.url.scheme() == "http")
                {
                    failure.problem = format!("(through the proxy {proxy}) {}", failure.problem);
                    let host = self.url.host_str().unwrap_or_default();
                    failure.context.push(format!("To go direct, add {host} to NO_PROXY."));
                }
            }
        }
        error
    }
}

/// Within one machine compression saves nothing, and it triples what a small query costs Prometheus.
fn usual_headers(url: &Url) -> HeaderMap {
    let is_local = url.host().is_some_and(|host| is_loopback(&host.to_owned()));
    is_local.then(|| (ACCEPT_ENCODING, HeaderValue::from_static("identity"))).into_iter().collect()
}

/// Takes `user:password@` out of a URL, so that the URL can be shown.
fn take_login(url: &mut Url) -> Option<(String, String)> {
    let decode = |part: &str| percent_encoding::percent_decode_str(part).decode_utf8_lossy().into_owned();
    let login = (decode(url.username()), decode(url.password().unwrap_or_default()));
    url.set_username("").and(url.set_password(None)).ok()?;
    Some(login).filter(|(username, password)| !username.is_empty() || !password.is_empty())
}

pub(super) fn sensitive(value: &str) -> Option<HeaderValue> {
    let mut value = HeaderValue::try_from(value).ok()?;
    value.set_sensitive(true);
    Some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_service_on_this_machine_is_asked_not_to_compress() {
        let urls =
            ["http://localhost:9090", "http://127.0.0.1", "http://[::1]", "http://192.0.2.7", "http://a.example"];
        let is_plain = urls.map(|url| usual_headers(&url.parse().unwrap()).contains_key(ACCEPT_ENCODING));
        assert_eq!(is_plain, [true, true, true, false, false]);
    }
}

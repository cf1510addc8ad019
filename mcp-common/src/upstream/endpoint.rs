//! A service's settings, checked and ready for use.

use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reqwest::Certificate;
use reqwest::header::{ACCEPT_ENCODING, AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use url::Url;

use super::ledger::Window;
use super::limiter::Limiter;
use super::login::Login;
use super::{Clients, Service};
use crate::config::{Config, ServiceSettings};
use crate::http::is_loopback;
use crate::secrets::MASK;
use crate::{Error, Result};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
/// Masking a shorter value would garble ordinary words.
const SHORTEST_SECRET: usize = 4;

pub(super) struct Endpoint {
    pub(super) service: &'static Service,
    pub(super) url: Url,
    pub(super) shown_url: String,
    pub(super) headers: HeaderMap,
    pub(super) login: Option<Login>,
    pub(super) timeout: Duration,
    pub(super) limiter: Limiter,
    pub(super) clients: Arc<Clients>,
    secrets: Vec<String>,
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

        let mut secrets: Vec<String> = settings.headers.values().cloned().collect();
        secrets.extend(url.query_pairs().map(|(_, value)| value.into_owned()));
        let mut headers = usual_headers(&url);
        let mut token_login = None;
        let authorization = match (&settings.token, login, service.token_path) {
            (Some(token), ..) => Some(("Bearer", token.trim().trim_start_matches("Bearer ").to_owned())),
            (None, Some((_, password)), Some(_)) if password.is_empty() => {
                return Err(invalid("username", "needs a `password`."));
            }
            (None, Some((username, password)), Some(path)) => {
                token_login = Some(Login::new(&url, path, &username, &password));
                secrets.push(password);
                None
            }
            (None, Some((username, password)), None) => {
                let encoded = STANDARD.encode(format!("{username}:{password}"));
                secrets.push(password);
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
            secrets.push(credential);
        }
        for (name, value) in &settings.headers {
            let header = HeaderName::try_from(name).ok().zip(sensitive(value));
            let (name, value) =
                header.ok_or_else(|| invalid("headers", "has a name or value that a header cannot hold."))?;
            headers.insert(name, value);
        }
        secrets.retain(|secret| secret.len() >= SHORTEST_SECRET);

        let clients = match &settings.ca_file {
            Some(path) => {
                let roots = certificates(&config.resolve(path)).map_err(|problem| invalid("ca_file", &problem))?;
                Arc::new(clients.trusting(roots))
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
            shown_url: url[..url::Position::AfterPath].trim_end_matches('/').to_owned(),
            url,
            headers,
            login: token_login,
            timeout: settings.timeout_seconds.map_or(DEFAULT_TIMEOUT, Duration::from_secs_f64),
            limiter: Limiter::new(windows, shared_file),
            clients,
            secrets,
        })
    }

    /// A service with no credentials and no rate limit.
    pub(super) fn open(service: &'static Service, url: Url, shown_url: String, clients: Arc<Clients>) -> Self {
        let limiter = Limiter::new(Vec::new(), None);
        Self {
            service,
            url,
            shown_url,
            headers: HeaderMap::new(),
            login: None,
            timeout: DEFAULT_TIMEOUT,
            limiter,
            clients,
            secrets: Vec::new(),
        }
    }

    /// A service may echo the credentials that it was sent.
    pub(super) fn without_secrets(&self, text: &str) -> String {
        let tokens = self.login.as_ref().map(Login::recent_tokens).unwrap_or_default();
        tokens.iter().chain(&self.secrets).fold(text.to_owned(), |text, secret| text.replace(secret, MASK))
    }

    pub(super) fn redact(&self, mut error: Error) -> Error {
        if let Error::Caller(message) | Error::Operator(message) | Error::Service { problem: message, .. } = &mut error
        {
            *message = self.without_secrets(message);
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

fn certificates(path: &std::path::Path) -> Result<Vec<Certificate>, String> {
    let pem = std::fs::read(path).map_err(|error| format!("cannot be read at {}: {error}.", path.display()))?;
    Certificate::from_pem_bundle(&pem)
        .ok()
        .filter(|roots| !roots.is_empty())
        .ok_or_else(|| format!("holds no PEM certificate at {}.", path.display()))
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

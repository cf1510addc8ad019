//! Who may ask: the bearer token, and the `Host` and `Origin` that keep other sites' pages out.

use std::net::{IpAddr, SocketAddr};

use hyper::header::{AUTHORIZATION, HOST, HeaderMap, HeaderValue, ORIGIN};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use url::{Host, Url};

use crate::config::HttpSettings;
use crate::net::is_loopback;
use crate::{Error, Result, text};

const SHORTEST_SAFE_TOKEN: usize = 16;
const LONGEST_QUOTE: usize = 100;

/// It has no `Debug`, so that it cannot reach a log.
pub(super) struct Access {
    token: Option<String>,
    hosts: Vec<Host>,
    origins: Vec<String>,
}

impl Access {
    /// A failure is a key and what is wrong with it.
    pub(super) fn new(settings: &HttpSettings) -> Result<Self, (&'static str, String)> {
        let token = settings.token.as_deref().map(|token| bearer(token).unwrap_or(token.trim()).to_owned());
        if token.as_ref().is_some_and(|token| !token.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(("token", "must be ASCII with no spaces, since it travels in a header.".to_owned()));
        }
        let hosts = entries(&settings.allowed_hosts, "mcp.example.org", host_of);
        let origins = entries(&settings.allowed_origins, "https://app.example.org", origin_of);
        Ok(Self {
            token,
            hosts: hosts.map_err(|problem| ("allowed_hosts", problem))?,
            origins: origins.map_err(|problem| ("allowed_origins", problem))?,
        })
    }

    pub(super) fn allow_host(&mut self, host: &Host) {
        self.hosts.push(host.clone());
    }

    pub(super) fn check_exposure(&self, socket: SocketAddr) -> Result<()> {
        if self.token.is_some() || socket.ip().to_canonical().is_loopback() {
            return Ok(());
        }
        Err(Error::operator(format!(
            "Refusing to listen on {socket} with no token: it is not a loopback address, so other machines could call \
             every tool. Set `token` in [http] or MCP_SERVERS_HTTP_TOKEN, or use `--http 127.0.0.1:{}`.",
            socket.port()
        )))
    }

    /// Warns of settings that are allowed, but are seldom what the operator wants.
    pub(super) fn advise(&self, socket: SocketAddr) {
        let has_public_name = !self.hosts.iter().all(is_loopback);
        let is_exposed = !socket.ip().to_canonical().is_loopback();
        if is_exposed && !has_public_name {
            tracing::warn!(
                "Clients can use only this machine's own IP addresses. Put any other name or address that is in their \
                 URL in `allowed_hosts` in [http]."
            );
        }
        match &self.token {
            None if has_public_name => {
                tracing::warn!("[http] has no `token`: whoever gets through the proxy can call every tool.");
            }
            Some(token) if token.len() < SHORTEST_SAFE_TOKEN && (is_exposed || has_public_name) => {
                tracing::warn!("`token` in [http] is short enough to guess. Make one with `openssl rand -hex 32`.");
            }
            _ => {}
        }
    }

    /// Digests are compared, so that the time tells nothing of the token's length either.
    pub(super) fn has_token(&self, headers: &HeaderMap) -> bool {
        let given = headers.get(AUTHORIZATION).and_then(|value| bearer(value.to_str().ok()?)).unwrap_or_default();
        self.token.as_ref().is_none_or(|token| Sha256::digest(token).ct_eq(&Sha256::digest(given)).into())
    }

    /// `reached` is the address on which the request came in. A failure says what to configure.
    pub(super) fn check_site(&self, headers: &HeaderMap, reached: IpAddr) -> Result<(), String> {
        let authority = headers.get(HOST).map(as_text).unwrap_or_default();
        let host = host_of(authority).ok_or("The request has no valid Host header.")?;
        if !(is_loopback(&host) || ip_of(&host) == Some(reached.to_canonical()) || self.hosts.contains(&host)) {
            return Err(refusal("Host", &host.to_string(), "allowed_hosts"));
        }
        // A proxy may have taken TLS off, so the server's own origin has either scheme.
        let own = ["http", "https"].map(|scheme| format!("{scheme}://{authority}"));
        let is_allowed = |origin: String| {
            self.origins.contains(&origin) || own.iter().filter_map(|own| origin_of(own)).any(|own| own == origin)
        };
        match headers.get_all(ORIGIN).iter().map(as_text).find(|origin| !origin_of(origin).is_some_and(is_allowed)) {
            Some(foreign) => Err(refusal("Origin", foreign, "allowed_origins")),
            None => Ok(()),
        }
    }
}

fn refusal(header: &str, value: &str, key: &str) -> String {
    let value = text::truncate(value, LONGEST_QUOTE);
    format!("The {header} \"{value}\" is not allowed. If it is yours, add it to `{key}` in [http].")
}

fn as_text(value: &HeaderValue) -> &str {
    value.to_str().unwrap_or_default()
}

fn bearer(credentials: &str) -> Option<&str> {
    let (scheme, token) = credentials.trim().split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

fn entries<T>(typed: &[String], example: &str, read: fn(&str) -> Option<T>) -> Result<Vec<T>, String> {
    let refuse = |entry: &str| {
        let entry = text::truncate(entry, LONGEST_QUOTE);
        format!("cannot use \"{entry}\". List each one in full, with no wildcard, such as \"{example}\".")
    };
    typed.iter().map(|entry| read(entry).ok_or_else(|| refuse(entry))).collect()
}

/// A URL, or a host with or without a port. With no scheme it is HTTPS, except on loopback.
fn url_of(typed: &str) -> Option<Url> {
    let typed = typed.trim();
    if typed.contains(['*', ',']) || typed == "null" {
        return None;
    }
    if typed.contains("://") {
        return Url::parse(typed).ok();
    }
    let authority = if typed.parse::<std::net::Ipv6Addr>().is_ok() { &format!("[{typed}]") } else { typed };
    let plain = Url::parse(&format!("http://{authority}")).ok()?;
    if is_loopback(&plain.host()?.to_owned()) { Some(plain) } else { Url::parse(&format!("https://{authority}")).ok() }
}

/// The port is left out: proxies change it, and a rebinding page is told by its name.
fn host_of(typed: &str) -> Option<Host> {
    Host::parse(url_of(typed)?.host_str()?.trim_end_matches('.')).ok()
}

/// Spelt as a browser sends it. `Url::origin` has no spelling for an editor's or an extension's scheme.
fn origin_of(typed: &str) -> Option<String> {
    let url = url_of(typed)?;
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    Some(format!("{}://{}{port}", url.scheme(), url.host_str()?.to_lowercase()))
}

fn ip_of(host: &Host) -> Option<IpAddr> {
    match host {
        Host::Domain(_) => None,
        Host::Ipv4(address) => Some((*address).into()),
        Host::Ipv6(address) => Some(address.to_canonical()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_address_that_a_client_reached_is_not_foreign() {
        let access = Access::new(&HttpSettings::default()).unwrap();
        let check = |host: &str, reached: &str| {
            access.check_site(&HeaderMap::from_iter([(HOST, host.parse().unwrap())]), reached.parse().unwrap())
        };
        assert_eq!(check("192.0.2.7:8080", "192.0.2.7"), Ok(()));
        assert_eq!(check("192.0.2.7:8080", "::ffff:192.0.2.7"), Ok(()));
        assert_eq!(check("[2001:db8::7]:8080", "2001:db8::7"), Ok(()));
        assert!(check("192.0.2.8:8080", "192.0.2.7").unwrap_err().contains("\"192.0.2.8\""));
    }

    #[test]
    fn a_token_lets_the_server_listen_beyond_loopback() {
        let access = Access::new(&HttpSettings { token: Some("x".into()), ..HttpSettings::default() }).unwrap();
        assert_eq!(access.check_exposure("0.0.0.0:8080".parse().unwrap()), Ok(()));
    }
}

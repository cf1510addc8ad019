//! Visits a site as a browser would. No body is read, and no message holds a URL's secrets.
//!
//! An `Upstream` would not do: it pools connections, hides certificates and follows no redirect to another host.

use std::error::Error as StdError;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::pin::pin;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{join_all, select_ok};
use jiff::Timestamp;
use mcp_common::{Error, Result, Setup, call, duration};
use reqwest::header::LOCATION;
use reqwest::redirect::Policy;
use reqwest::tls::TlsInfo;
use reqwest::{Certificate, Client, Response};
use rustls::CertificateError;
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use url::Url;
use x509_cert::der::Decode;

use super::findings::{Down, Expiry, Visit, shown};

const SECTION: &str = "endpoints";
const MOST_SITES: usize = 100;
const MOST_REDIRECTS: usize = 10;
const PAUSE_BEFORE_RETRY: Duration = Duration::from_millis(500);
/// The site works, and wants a login, another method or fewer requests.
const TURNED_AWAY: [u16; 4] = [401, 403, 405, 429];

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Settings {
    urls: Vec<String>,
    ca_file: Option<PathBuf>,
}

#[derive(Clone)]
pub(crate) struct Sites {
    pub(super) urls: Vec<Url>,
    extra_roots: Vec<Certificate>,
}

impl Sites {
    pub(crate) fn new(setup: &Setup) -> Result<Self> {
        let settings: Settings = setup.section(SECTION)?;
        if settings.urls.len() > MOST_SITES {
            return Err(setup.invalid(SECTION, "urls", &format!("may list up to {MOST_SITES} sites.")));
        }
        let urls = (1..).zip(&settings.urls).map(|(place, typed)| {
            Url::parse(typed).ok().filter(is_web).ok_or_else(|| {
                setup.invalid(
                    SECTION,
                    "urls",
                    &format!("has an entry, number {place}, that is no http:// or https:// URL."),
                )
            })
        });
        let roots = settings.ca_file.map(|path| {
            let refuse = |problem: String| setup.invalid(SECTION, "ca_file", &problem);
            let pem = std::fs::read(setup.resolve_path(&path))
                .map_err(|error| refuse(format!("cannot be read: {error}.")))?;
            let roots = Certificate::from_pem_bundle(&pem).ok().filter(|roots| !roots.is_empty());
            roots.ok_or_else(|| refuse("holds no PEM certificate.".to_owned()))
        });
        Ok(Self { urls: urls.collect::<Result<_>>()?, extra_roots: roots.transpose()?.unwrap_or_default() })
    }

    /// One visit for each of `urls`, all at once.
    pub(super) async fn visit_all(&self, patience: Duration) -> Result<Vec<Visit>> {
        let roots = self.extra_roots.clone();
        let client = &call::blocking(move || client(roots)).await??;
        let deadline = Instant::now() + patience;
        let visits = self.urls.iter().map(|url| async move {
            let silent = |_| Err(Down::because(format!("no answer in {}", duration::describe(patience))));
            timeout_at(deadline, visit_twice(client, url, patience / 2)).await.unwrap_or_else(silent)
        });
        Ok(join_all(visits).await)
    }
}

fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// Built for each round, so that no open connection or resumed session shows a certificate since replaced.
fn client(extra_roots: Vec<Certificate>) -> Result<Client> {
    mcp_common::install_crypto_provider();
    Client::builder()
        .user_agent(concat!(env!("CARGO_PKG_NAME"), "/", env!("CARGO_PKG_VERSION")))
        .redirect(Policy::none())
        .pool_max_idle_per_host(0)
        .tls_info(true)
        .tls_certs_merge(extra_roots)
        .build()
        .map_err(|_| {
            Error::operator(
                "HTTPS cannot be set up. Install the system's CA certificates, or set `ca_file` in [endpoints].",
            )
        })
}

/// A slow first try keeps running beside the second, so that a slow site has the whole time.
async fn visit_twice(client: &Client, url: &Url, head_start: Duration) -> Visit {
    let mut first = pin!(visit(client, url));
    match timeout(head_start, &mut first).await {
        Ok(Ok(expiry)) => Ok(expiry),
        Ok(Err(_)) => {
            sleep(PAUSE_BEFORE_RETRY.min(head_start / 2)).await;
            visit(client, url).await
        }
        Err(_) => select_ok([first.boxed(), visit(client, url).boxed()]).await.map(|(expiry, _)| expiry),
    }
}

/// Redirects are followed here, since each hop has a certificate of its own.
async fn visit(client: &Client, listed: &Url) -> Visit {
    let (mut url, mut soonest) = (listed.clone(), None::<Expiry>);
    for hop in 0..=MOST_REDIRECTS {
        let blame = |down: Down| match hop {
            0 => down,
            _ => Down { cause: format!("redirects to {}: {}", shown(&url), down.cause), ..down },
        };
        let response = client.get(url.clone()).send().await.map_err(|error| blame(explain(&error.without_url())))?;
        soonest = soonest.into_iter().chain(expiry(&response)).min_by_key(|expiry| expiry.at);
        let status = response.status();
        if status.is_success() || TURNED_AWAY.contains(&status.as_u16()) {
            return Ok(soonest);
        }
        let location = response.headers().get(LOCATION).filter(|_| status.is_redirection());
        let next = location.and_then(|location| url.join(&String::from_utf8_lossy(location.as_bytes())).ok());
        url = next.filter(is_web).ok_or_else(|| blame(Down::because(format!("HTTP {status}"))))?;
    }
    Err(Down::because(format!("more than {MOST_REDIRECTS} redirects, probably a loop")))
}

fn expiry(response: &Response) -> Option<Expiry> {
    let der = response.extensions().get::<TlsInfo>()?.peer_certificate()?;
    let not_after = x509_cert::Certificate::from_der(der).ok()?.tbs_certificate().validity().not_after;
    let at = from_unix(not_after.to_unix_duration().as_secs())?;
    Some(Expiry { at, host: response.url().host_str()?.to_owned() })
}

fn from_unix(seconds: u64) -> Option<Timestamp> {
    Timestamp::from_second(seconds.try_into().ok()?).ok()
}

/// An I/O error's `source` skips the error that it wraps.
fn cause_of<'a>(error: &&'a (dyn StdError + 'static)) -> Option<&'a (dyn StdError + 'static)> {
    match error.downcast_ref::<io::Error>().and_then(io::Error::get_ref) {
        Some(wrapped) => Some(wrapped),
        None => (*error).source(),
    }
}

fn explain(error: &(dyn StdError + 'static)) -> Down {
    let causes = || std::iter::successors(Some(error), cause_of);
    let root = causes().last().unwrap_or(error);
    Down::because(match root.downcast_ref() {
        Some(rustls::Error::InvalidCertificate(problem)) => match problem {
            CertificateError::ExpiredContext { not_after, .. } => {
                return Down { since: from_unix(not_after.as_secs()), cause: "its certificate has expired".to_owned() };
            }
            CertificateError::UnknownIssuer => {
                "its certificate's issuer is not trusted (for a private CA, set `ca_file` in [endpoints])".to_owned()
            }
            other => format!("its certificate is not valid: {other}"),
        },
        Some(other) => format!("TLS failed: {other}"),
        None if causes().any(|cause| cause.to_string() == "dns error") => format!("its name does not resolve: {root}"),
        None if root.downcast_ref().map(io::Error::kind) == Some(ErrorKind::ConnectionRefused) => {
            "connection refused".to_owned()
        }
        None => root.to_string(),
    })
}

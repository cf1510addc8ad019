//! Visits a site as a browser would. No body is read, and no message holds a URL's secrets.
//!
//! An `Upstream` would not do: it pools connections, hides certificates and follows no redirect to another host.

use std::path::PathBuf;
use std::pin::pin;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{join_all, select_ok};
use jiff::Timestamp;
use mcp_common::net::{self, CertificateFault, ConnectionFault, Trust, proxy_for};
use mcp_common::{Error, Result, Setup, call, duration};
use reqwest::header::LOCATION;
use reqwest::redirect::Policy;
use reqwest::tls::TlsInfo;
use reqwest::{Client, Response};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use url::Url;
use x509_cert::der::Decode;

use super::visit::{Down, Expiry, Visit, shown};

const SECTION: &str = "endpoints";
const MOST_SITES: usize = 100;
const MOST_REDIRECTS: usize = 10;
const PAUSE_BEFORE_RETRY: Duration = Duration::from_millis(500);
/// The site works, and wants a login, another method or fewer requests.
const UP_BUT_REFUSING: [u16; 4] = [401, 403, 405, 429];

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Settings {
    urls: Vec<String>,
    ca_file: Option<PathBuf>,
}

#[derive(Clone)]
pub(crate) struct Sites {
    pub(crate) urls: Vec<Url>,
    trust: Trust,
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
        let trust = settings.ca_file.map(|path| Trust::from_file(&setup.resolve_path(&path))).transpose();
        let trust = trust.map_err(|problem| setup.invalid(SECTION, "ca_file", &problem))?.unwrap_or_default();
        Ok(Self { urls: urls.collect::<Result<_>>()?, trust })
    }

    /// One visit for each of `urls`, all at once.
    pub(crate) async fn visit_all(&self, time_limit: Duration) -> Result<Vec<Visit>> {
        let trust = self.trust.clone();
        let client = &call::blocking(move || Clients::new(&trust)).await??;
        let deadline = Instant::now() + time_limit;
        let visits = self.urls.iter().map(|url| async move {
            let silent =
                |_| Err(naming_proxy(url, Down::because(format!("no answer in {}", duration::describe(time_limit)))));
            timeout_at(deadline, visit_twice(client, url, time_limit / 2)).await.unwrap_or_else(silent)
        });
        Ok(join_all(visits).await)
    }
}

fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// Built for each round, so that no open connection or resumed session shows a certificate since replaced.
struct Clients {
    direct: Client,
    proxied: Client,
}

impl Clients {
    fn new(trust: &Trust) -> Result<Self> {
        let build = |is_proxied| {
            net::client_builder(Some(trust), is_proxied)?
                .user_agent(concat!(env!("CARGO_PKG_NAME"), "/", env!("CARGO_PKG_VERSION")))
                .redirect(Policy::none())
                .pool_max_idle_per_host(0)
                .tls_info(true)
                .build()
                .map_err(Error::internal)
        };
        Ok(Self { direct: build(false)?, proxied: build(true)? })
    }

    async fn get(&self, url: &Url) -> Result<Response, Down> {
        let client = if proxy_for(url).is_some() { &self.proxied } else { &self.direct };
        client.get(url.clone()).send().await.map_err(|error| match ConnectionFault::of(error) {
            cause @ ConnectionFault::Certificate(CertificateFault::Expired(since)) => {
                Down { cause: cause.to_string(), since }
            }
            cause @ ConnectionFault::Certificate(CertificateFault::Untrusted) => {
                Down::because(format!("{cause} (to trust it or its CA, set `ca_file` in [{SECTION}])"))
            }
            cause => Down::because(cause.to_string()),
        })
    }
}

/// A proxy may be the one that failed or answered.
fn naming_proxy(url: &Url, down: Down) -> Down {
    let through = proxy_for(url).map(|proxy| format!(" (through the proxy {proxy})"));
    Down { cause: down.cause + &through.unwrap_or_default(), ..down }
}

/// A slow first try keeps running beside the second, so that a slow site has the whole time.
async fn visit_twice(client: &Clients, url: &Url, head_start: Duration) -> Visit {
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
async fn visit(client: &Clients, listed: &Url) -> Visit {
    let (mut url, mut soonest) = (listed.clone(), None::<Expiry>);
    for hop in 0..=MOST_REDIRECTS {
        let blame = |down: Down| match (hop, naming_proxy(&url, down)) {
            (0, down) => down,
            (_, down) => Down { cause: format!("redirects to {}: {}", shown(&url), down.cause), ..down },
        };
        let response = client.get(&url).await.map_err(blame)?;
        soonest = soonest.into_iter().chain(expiry(&response)).min_by_key(|expiry| expiry.at);
        let status = response.status();
        if status.is_success() || UP_BUT_REFUSING.contains(&status.as_u16()) {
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
    let at = Timestamp::from_second(not_after.to_unix_duration().as_secs().try_into().ok()?).ok()?;
    Some(Expiry { at, host: response.url().host_str()?.to_owned() })
}

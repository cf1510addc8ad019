//! Makes an `Upstream` for one instance of a service, found while the server runs.

use std::path::PathBuf;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use reqwest::ClientBuilder;
use reqwest::header::{HeaderMap, HeaderName};
use tokio::sync::Semaphore;
use url::Url;

use super::clients::Transport;
use super::credentials::Credentials;
use super::endpoint::{DEFAULT_TIMEOUT, sensitive};
use super::limiter::Limiter;
use super::{Caches, Clients, Endpoint, Service, Upstream};
use crate::net::Trust;
use crate::{Error, Result};

/// A daemon may take seconds over each request, and a process may have as few as 256 open files.
const MOST_IN_FLIGHT: usize = 200;

/// Takes a request to its service by another way than a socket, such as a program's pipes. Its failure is final.
pub(super) type Carrier = Box<dyn Fn(reqwest::Request) -> BoxFuture<'static, Result<reqwest::Response>> + Send + Sync>;

/// One of several servers of a kind, such as a Docker engine or a cluster, and how to be let in. It has no rate limit.
///
/// Its name is what errors and sources call it, and keeps its cached replies apart from those of the others.
#[must_use]
pub struct Instance {
    name: String,
    address: Address,
    headers: Vec<(String, String)>,
    transport: Option<Transport>,
    trust: Option<Trust>,
}

enum Address {
    Url(Url),
    Socket(PathBuf),
    Carried(Carrier),
}

impl Instance {
    pub fn at_url(name: impl Into<String>, url: Url) -> Self {
        Self::at(name.into(), Address::Url(url))
    }

    /// HTTP over a Unix socket, or on Windows a named pipe.
    pub fn at_socket(name: impl Into<String>, path: impl Into<PathBuf>) -> Self {
        Self::at(name.into(), Address::Socket(path.into()))
    }

    /// HTTP that `carry` takes there and back, as through a program's pipes. A request that it fails is not tried again.
    pub fn carried_by(
        name: impl Into<String>,
        carry: impl Fn(reqwest::Request) -> BoxFuture<'static, Result<reqwest::Response>> + Send + Sync + 'static,
    ) -> Self {
        Self::at(name.into(), Address::Carried(Box::new(carry)))
    }

    fn at(name: String, address: Address) -> Self {
        Self { name, address, headers: Vec::new(), transport: None, trust: None }
    }

    /// Such as `Authorization`, or a tenant's.
    pub fn with_header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// For one whose TLS and route another library works out. `prepare` must set the TLS configuration.
    pub fn with_transport(self, prepare: impl Fn(ClientBuilder) -> ClientBuilder + Send + Sync + 'static) -> Self {
        Self { transport: Some(Box::new(prepare)), ..self }
    }

    /// Its CA, and the client certificate if it wants one.
    pub fn with_trust(self, trust: Trust) -> Self {
        Self { trust: Some(trust), ..self }
    }
}

/// Reaches [`Instance`]s, with the caches and clients of the server's other upstreams.
#[derive(Clone)]
pub struct Connector {
    caches: Arc<Caches>,
    clients: Arc<Clients>,
    turns: Arc<Semaphore>,
}

impl Connector {
    pub(crate) fn new(caches: Arc<Caches>, clients: Arc<Clients>) -> Self {
        Self { caches, clients, turns: Arc::new(Semaphore::new(MOST_IN_FLIGHT)) }
    }

    /// Nothing is sent until the first request.
    pub fn connect(&self, service: &'static Service, instance: Instance) -> Result<Upstream> {
        let Instance { name, address, headers: given, transport, trust } = instance;
        let (mut headers, mut credentials) = (HeaderMap::new(), Credentials::default());
        for (header, value) in &given {
            let unusable = || Error::operator(format!("{name} has a header with a character that it cannot hold."));
            let (key, sent) = HeaderName::try_from(header).ok().zip(sensitive(value)).ok_or_else(unusable)?;
            headers.insert(key, sent);
            credentials.add_setting(header, value);
        }
        let nowhere = || Url::parse("http://localhost").map_err(Error::internal);
        let (url, shown_url, clients, carrier) = match address {
            Address::Url(url) => {
                let clients = match (transport, trust) {
                    (Some(transport), _) => self.clients.over(transport).into(),
                    (None, Some(trust)) => self.clients.trusting(trust).into(),
                    (None, None) => Arc::clone(&self.clients),
                };
                let shown_url = url.origin().ascii_serialization();
                (url, shown_url, clients, None)
            }
            Address::Socket(path) => (nowhere()?, path.display().to_string(), self.clients.through(path).into(), None),
            Address::Carried(carrier) => (nowhere()?, name.clone(), Arc::clone(&self.clients), Some(carrier)),
        };
        let endpoint = Endpoint {
            service,
            cache_scope: format!("{} {name:?} {shown_url}", service.section),
            name,
            url,
            shown_url,
            headers,
            login: None,
            timeout: DEFAULT_TIMEOUT,
            limiter: Limiter::new(Vec::new(), None),
            clients,
            carrier,
            turns: Arc::clone(&self.turns),
            credentials: Arc::new(credentials),
        };
        Ok(Upstream { service, endpoint: Ok(Arc::new(endpoint)), caches: Arc::clone(&self.caches) })
    }
}

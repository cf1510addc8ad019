//! Makes an `Upstream` for an address that is found while the server runs.

use std::path::Path;
use std::sync::Arc;

use tokio::sync::Semaphore;
use url::Url;

use super::{Caches, Clients, Endpoint, Service, Upstream};
use crate::{Error, Result};

/// A daemon may take seconds over each request, and a process may have as few as 256 open files.
const MOST_IN_FLIGHT: usize = 200;

/// Reaches a service that takes no credentials and has no rate limit, such as a local daemon.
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

    /// HTTP over a Unix socket, or on Windows a named pipe.
    pub fn socket(&self, service: &'static Service, path: &Path) -> Result<Upstream> {
        let mut url = Url::parse("http://localhost").map_err(Error::internal)?;
        // A fragment is never sent, and keeps the cached replies of two sockets apart.
        url.set_fragment(path.to_str());
        let clients = Arc::new(self.clients.through(path.to_owned()));
        Ok(self.upstream(Endpoint::open(service, url, path.display().to_string(), clients, Arc::clone(&self.turns))))
    }

    pub fn url(&self, service: &'static Service, url: &str) -> Result<Upstream> {
        let url = Url::parse(url)
            .map_err(|error| Error::operator(format!("{}'s address is not valid: {error}.", service.name)))?;
        let shown_url = url.origin().ascii_serialization();
        Ok(self.upstream(Endpoint::open(service, url, shown_url, Arc::clone(&self.clients), Arc::clone(&self.turns))))
    }

    fn upstream(&self, endpoint: Endpoint) -> Upstream {
        Upstream { service: endpoint.service, endpoint: Ok(Arc::new(endpoint)), caches: Arc::clone(&self.caches) }
    }
}

//! Makes an `Upstream` for an address that is found while the server runs.

use std::path::Path;
use std::sync::Arc;

use url::Url;

use super::{Caches, Clients, Endpoint, Service, Upstream};
use crate::{Error, Result};

/// Reaches a service that takes no credentials and has no rate limit, such as a local daemon.
#[derive(Clone)]
pub struct Connector {
    pub(crate) caches: Arc<Caches>,
    pub(crate) clients: Arc<Clients>,
}

impl Connector {
    /// HTTP over a Unix socket, or on Windows a named pipe.
    pub fn socket(&self, service: &'static Service, path: &Path) -> Result<Upstream> {
        let mut url = Url::parse("http://localhost").map_err(Error::internal)?;
        // A fragment is never sent, and keeps the cached replies of two sockets apart.
        url.set_fragment(path.to_str());
        let clients = Arc::new(self.clients.through(path.to_owned()));
        Ok(self.upstream(Endpoint::open(service, url, path.display().to_string(), clients)))
    }

    pub fn url(&self, service: &'static Service, url: &str) -> Result<Upstream> {
        let url = Url::parse(url)
            .map_err(|error| Error::operator(format!("{}'s address is not valid: {error}.", service.name)))?;
        let shown_url = url.origin().ascii_serialization();
        Ok(self.upstream(Endpoint::open(service, url, shown_url, Arc::clone(&self.clients))))
    }

    fn upstream(&self, endpoint: Endpoint) -> Upstream {
        Upstream { service: endpoint.service, endpoint: Ok(Arc::new(endpoint)), caches: Arc::clone(&self.caches) }
    }
}

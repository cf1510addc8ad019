//! One outside service: memory cache, then disk cache, then rate limit, retries and a capped body.

mod cache;
mod clients;
mod connector;
mod credentials;
mod disk;
mod endpoint;
mod failure;
mod ledger;
mod limiter;
mod login;
mod reply;
mod request;
mod send;
mod shape;
mod stream;

use std::sync::Arc;

use jiff::Timestamp;

pub(crate) use cache::Caches;
pub(crate) use clients::Clients;
pub use connector::{Connector, Instance};
pub(crate) use disk::clear as clear_disk;
#[cfg(feature = "test-support")]
pub(crate) use disk::expire_disk_cache;
use endpoint::Endpoint;
pub use reply::Reply;
pub use request::Request;
pub use stream::Stream;

use crate::call::Call;
use crate::config::{Config, ServiceSettings};
use crate::duration::whole_second;
use crate::{Error, Result, Source};

/// What is fixed about an outside service. Start from [`Service::new`].
#[derive(Clone, Copy, Debug)]
pub struct Service {
    /// As people know it: "OpenF1".
    pub name: &'static str,
    /// Its section in the config file.
    pub section: &'static str,
    /// Without one, the service is not configured until the operator gives a `url`.
    pub default_url: Option<&'static str>,
    /// Such as `["3/s", "30/min"]`.
    pub default_rate_limit: &'static [&'static str],
    /// Keys, each with the variable that other programs use for it.
    pub usual_variables: &'static [(&'static str, &'static str)],
    /// A page for a person, given in an answer's sources.
    pub link: Option<&'static str>,
    /// Where, from the root, `username` and `password` are traded for a bearer token. Without it they are Basic auth.
    /// The token is held in memory, and renewed after nine tenths of its life and once after a 401.
    pub token_path: Option<&'static str>,
    /// The advice when it closes a connection without a reply, if it is known to do so on purpose.
    pub when_dropped: Option<&'static str>,
    /// Words of its refusals, each with the advice that replaces the usual one. `{section}` stands for its section.
    pub hints: &'static [(&'static str, &'static str)],
}

impl Service {
    pub const fn new(name: &'static str, section: &'static str) -> Self {
        Self {
            name,
            section,
            default_url: None,
            default_rate_limit: &[],
            usual_variables: &[],
            link: None,
            token_path: None,
            when_dropped: None,
            hints: &[],
        }
    }
}

/// The way to one service. Clones share its caches and its rate limit.
#[derive(Clone)]
pub struct Upstream {
    pub(crate) service: &'static Service,
    /// Or the error that says how to configure it.
    endpoint: Result<Arc<Endpoint>>,
    caches: Arc<Caches>,
}

impl Upstream {
    pub(crate) fn new(
        service: &'static Service,
        settings: &ServiceSettings,
        config: &Config,
        caches: Arc<Caches>,
        clients: &Arc<Clients>,
    ) -> Result<Self> {
        let endpoint = match settings.url.as_deref().or(service.default_url) {
            Some(url) => Ok(Arc::new(Endpoint::new(service, url, settings, config, clients, caches.limits_folder())?)),
            None => Err(Error::operator(format!(
                "{} is not configured. Add a [{}] section with its `url` to {}.",
                service.name,
                service.section,
                config.file().name()
            ))),
        };
        Ok(Self { service, endpoint, caches })
    }

    /// The service's name, or that of its [`Instance`].
    pub fn name(&self) -> &str {
        self.endpoint.as_ref().map_or(self.service.name, |endpoint| &endpoint.name)
    }

    pub fn is_configured(&self) -> bool {
        self.endpoint.is_ok()
    }

    /// The service's address, without credentials, query or final slash.
    pub fn base_url(&self) -> Result<&str> {
        self.endpoint.as_ref().map(|endpoint| endpoint.shown_url.as_str()).map_err(Clone::clone)
    }

    /// Sends `request`, or finds its reply in a cache, and names the service in the call's sources.
    ///
    /// `parse` sees a 2xx reply, and those that the request is [`expecting`](Request::expecting).
    /// Only what it accepts is cached. Its value is shared with later calls, so it must depend on
    /// nothing but the request and the reply. A missing field must not read as "nothing there": see
    /// [`Reply::require_keys`] and [`Reply::require_content`].
    ///
    /// Concurrent misses share one request. Each try spends a token of the rate limit, and a wait that would pass the
    /// call's deadline fails at once. A refused connection, a cut-off body, 408, 429, 500 and 502 to 504 get three
    /// tries in all, with jitter and `Retry-After`; a timeout gets one. Redirects are followed only within the origin.
    pub async fn fetch<T, P>(&self, request: Request, parse: P) -> Result<Arc<T>>
    where
        T: Send + Sync + 'static,
        P: Fn(&Reply) -> Result<T> + Send + Sync + 'static,
    {
        let endpoint = self.endpoint.clone()?;
        let parser = cache::Parser::new(parse);
        // Boxed, so that a tool that joins many fetches does not hold all their state inline.
        let entry = Box::pin(self.caches.get(&endpoint, &request, &parser)).await?;

        self.cite(entry.fetched_at);
        if let Some(failure) = &entry.stale_because {
            let call = Call::current();
            let mut record = call.record();
            if record.stale_services.insert(self.name().to_owned()) {
                record.notes.push(format!(
                    "Stale data from {}, fetched at {}, because it cannot be refreshed: {failure}",
                    self.name(),
                    entry.fetched_at
                ));
            }
        }
        entry.value.downcast().map_err(|_| Error::internal("a cached value has another type"))
    }

    /// Sends `request`, and leaves the body to be read piece by piece. Nothing is cached.
    pub async fn stream(&self, request: Request) -> Result<Stream> {
        let stream = Box::pin(Stream::open(self.endpoint.clone()?, &request)).await?;
        self.cite(Timestamp::now());
        Ok(stream)
    }

    fn cite(&self, fetched_at: Timestamp) {
        let source = Source {
            name: self.name().to_owned(),
            fetched_at: Some(whole_second(fetched_at)),
            link: self.service.link.map(str::to_owned),
        };
        source.merge_into(&mut Call::current().record().sources);
    }
}

#[cfg(test)]
mod instance_tests;
#[cfg(test)]
mod tests;

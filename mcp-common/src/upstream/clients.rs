//! The HTTP clients, built on first use: loading the system's certificates takes longer than starting up.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use reqwest::redirect::{Attempt, Policy};
use reqwest::{Client, ClientBuilder};
use url::Url;

use crate::net::{self, Trust};
use crate::{Error, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
pub(super) const MOST_REDIRECTS: usize = 5;

pub(super) type Transport = Box<dyn Fn(ClientBuilder) -> ClientBuilder + Send + Sync>;

#[derive(Default)]
pub(crate) struct Clients {
    user_agent: String,
    trust: Trust,
    /// Takes the place of `trust`.
    transport: Option<Transport>,
    /// A Unix socket or a Windows named pipe, which then takes every request.
    socket: Option<PathBuf>,
    /// By whether it is for HTTPS, and then by whether it goes through a proxy.
    built: [[OnceLock<Result<Client>>; 2]; 2],
}

impl Clients {
    pub(crate) fn new(user_agent: String) -> Self {
        Self { user_agent, ..Self::default() }
    }

    pub(super) fn trusting(&self, trust: Trust) -> Self {
        Self { trust, ..Self::new(self.user_agent.clone()) }
    }

    pub(super) fn over(&self, transport: Transport) -> Self {
        Self { transport: Some(transport), ..Self::new(self.user_agent.clone()) }
    }

    pub(super) fn through(&self, socket: PathBuf) -> Self {
        Self { socket: Some(socket), ..Self::new(self.user_agent.clone()) }
    }

    pub(super) fn for_url(&self, url: &Url) -> Result<Client> {
        let (is_secure, is_proxied) = (url.scheme() == "https", net::proxy_for(url).is_some());
        self.built[usize::from(is_secure)][usize::from(is_proxied)]
            .get_or_init(|| self.build(is_secure, is_proxied))
            .clone()
    }

    fn build(&self, is_secure: bool, is_proxied: bool) -> Result<Client> {
        let builder = match &self.transport {
            Some(prepare) => prepare(net::client_builder(None, is_proxied)?),
            None => net::client_builder(is_secure.then_some(&self.trust), is_proxied)?,
        };
        let builder = builder
            .user_agent(&self.user_agent)
            .connect_timeout(CONNECT_TIMEOUT)
            .referer(false)
            .redirect(Policy::custom(same_origin_only));
        let builder = match self.socket.clone() {
            #[cfg(unix)]
            Some(socket) => builder.unix_socket(socket),
            #[cfg(windows)]
            Some(pipe) => builder.windows_named_pipe(pipe),
            None => builder,
        };
        builder.build().map_err(Error::internal)
    }
}

/// reqwest drops `Authorization` on the way to another host, but not the operator's own headers.
fn same_origin_only(attempt: Attempt<'_>) -> reqwest::redirect::Action {
    let is_same_origin = attempt.previous().first().is_some_and(|first| first.origin() == attempt.url().origin());
    if is_same_origin && attempt.previous().len() <= MOST_REDIRECTS { attempt.follow() } else { attempt.stop() }
}

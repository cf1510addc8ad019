//! The HTTP clients, built on first use: loading the system's certificates takes longer than starting up.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use reqwest::redirect::{Attempt, Policy};
use reqwest::{Certificate, Client};
use url::Url;

use crate::{Error, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MOST_REDIRECTS: usize = 5;

pub(crate) struct Clients {
    user_agent: String,
    extra_roots: Vec<Certificate>,
    /// A Unix socket or a Windows named pipe, which then takes every request.
    socket: Option<PathBuf>,
    /// Needs no certificates, so it also works on a machine that has none.
    plain: OnceLock<Result<Client>>,
    secure: OnceLock<Result<Client>>,
}

impl Clients {
    pub(crate) fn new(user_agent: String) -> Self {
        Self { user_agent, extra_roots: Vec::new(), socket: None, plain: OnceLock::new(), secure: OnceLock::new() }
    }

    pub(super) fn trusting(&self, extra_roots: Vec<Certificate>) -> Self {
        Self { extra_roots, ..Self::new(self.user_agent.clone()) }
    }

    pub(super) fn through(&self, socket: PathBuf) -> Self {
        Self { socket: Some(socket), ..Self::new(self.user_agent.clone()) }
    }

    pub(super) fn for_url(&self, url: &Url) -> Result<Client> {
        let is_secure = url.scheme() == "https";
        let slot = if is_secure { &self.secure } else { &self.plain };
        slot.get_or_init(|| self.build(is_secure)).clone()
    }

    fn build(&self, is_secure: bool) -> Result<Client> {
        install_crypto_provider();
        let builder = Client::builder()
            .user_agent(&self.user_agent)
            .connect_timeout(CONNECT_TIMEOUT)
            .referer(false)
            .redirect(Policy::custom(same_origin_only));
        let builder =
            if is_secure { builder.tls_certs_merge(self.extra_roots.clone()) } else { builder.tls_certs_only([]) };
        let builder = match self.socket.clone() {
            #[cfg(unix)]
            Some(socket) => builder.unix_socket(socket),
            #[cfg(windows)]
            Some(pipe) => builder.windows_named_pipe(pipe),
            None => builder,
        };
        builder.build().map_err(|error| {
            let cause = super::failure::root_cause(&error);
            Error::operator(format!(
                "HTTPS cannot be set up: {cause}. Install the system's CA certificates, or set `ca_file`."
            ))
        })
    }
}

/// For code that needs a reqwest client of its own: none is built without a provider, even for plain HTTP.
pub fn install_crypto_provider() {
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but is small and builds everywhere")]
    let provider = rustls::crypto::ring::default_provider();
    // This fails only when a provider is installed already.
    provider.install_default().ok();
}

/// reqwest drops `Authorization` on the way to another host, but not the operator's own headers.
fn same_origin_only(attempt: Attempt<'_>) -> reqwest::redirect::Action {
    let is_same_origin = attempt.previous().first().is_some_and(|first| first.origin() == attempt.url().origin());
    if is_same_origin && attempt.previous().len() <= MOST_REDIRECTS { attempt.follow() } else { attempt.stop() }
}

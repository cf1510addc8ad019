//! What every HTTP client shares: whom it trusts, whether it goes through a proxy, and why it failed.

mod fault;
mod loopback;
mod proxy;
mod trust;

pub use fault::{CertificateFault, ConnectionFault};
pub(crate) use loopback::is_loopback;
pub use proxy::proxy_for;
use reqwest::{Client, ClientBuilder};
pub use trust::Trust;

use crate::{Error, Result};

/// `trust` is `None` for plain HTTP, which then also works on a machine that has no certificates.
/// `is_proxied` is whether [`proxy_for`] gave a proxy for the addresses that the client is for.
pub fn client_builder(trust: Option<&Trust>, is_proxied: bool) -> Result<ClientBuilder> {
    let tls = trust::tls_config(trust).map_err(|cause| {
        Error::operator(format!(
            "HTTPS cannot be set up: {cause}. Install the system's CA certificates, or set `ca_file`."
        ))
    })?;
    let builder = Client::builder().tls_backend_preconfigured(tls);
    Ok(if is_proxied { builder } else { builder.no_proxy() })
}

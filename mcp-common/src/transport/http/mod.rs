//! Serving over Streamable HTTP: `/mcp` in both eras, `/healthz` and `/metrics`.

mod access;
mod address;
mod body;
mod connections;
mod mcp;
mod places;
mod routes;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::time::timeout;

use access::Access;
pub(crate) use address::Address;
use connections::Connections;
use mcp::Mcp;

use crate::config::{Config, HttpSettings};
use crate::server::{Handler, Registry};
use crate::signals::StopSignals;
use crate::{Error, Result, metrics};

/// For the last answers to leave, once no call is at work.
const TIME_TO_FLUSH: Duration = Duration::from_secs(1);

/// The `[http]` section, checked. Nothing listens until [`serve`](Self::serve).
pub(crate) struct HttpServer {
    settings: HttpSettings,
    access: Access,
}

impl HttpServer {
    pub(crate) fn new(config: &Config) -> Result<Self> {
        let settings: HttpSettings = config.section("http", &[])?;
        let access = Access::new(&settings).map_err(|(key, problem)| config.invalid("http", key, &problem))?;
        Ok(Self { settings, access })
    }

    /// Serves until a signal comes. `announce` is told the bound address.
    pub(crate) async fn serve(
        self,
        address: &Address,
        registry: Registry,
        announce: impl FnOnce(SocketAddr),
    ) -> Result<()> {
        let Self { settings, mut access } = self;
        let socket = address.resolve().await?;
        access.check_exposure(socket)?;
        let mut signals = StopSignals::new()?;
        let cannot_listen = |error| Error::operator(format!("Cannot listen on {socket}: {error}."));
        let listener = TcpListener::bind(socket).await.map_err(cannot_listen)?;
        announce(listener.local_addr().map_err(cannot_listen)?);
        access.advise(socket);
        access.allow_host(address.host());

        metrics::start(registry.names());
        let mcp = Arc::new(Mcp::new(Handler::new(registry), &settings));
        let connections = Connections::new(routes::router(access, Arc::clone(&mcp)), &settings);
        tokio::select! {
            () = connections.accept(listener) => {}
            () = signals.next() => {}
        }

        connections.take_no_more_requests();
        tokio::select! {
            finished = timeout(Duration::from_secs(settings.shutdown_seconds), mcp.calls_finished()) => {
                if finished.is_err() {
                    tracing::warn!("Calls were still at work after `shutdown_seconds` in [http], and are cut off.");
                }
            }
            () = signals.next() => {}
        }
        mcp.end_streams();
        timeout(TIME_TO_FLUSH, connections.closed()).await.ok();
        Ok(())
    }
}

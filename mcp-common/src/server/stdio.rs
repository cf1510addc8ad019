//! Serving over stdin and stdout, until the client leaves or a signal comes.

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use super::Handler;
use crate::{Error, Result};

pub(crate) async fn serve_stdio(handler: Handler) -> Result<()> {
    let serve = async {
        match handler.serve(rmcp::transport::io::stdio_pipes()).await {
            Ok(running) => running.waiting().await.map(drop).map_err(Error::internal),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(Error::caller(format!("The client did not open a session: {error}"))),
        }
    };
    tokio::select! {
        // The handlers are in place before the first reply is sent.
        biased;
        stopped = stop_signal() => stopped.map_err(Error::internal),
        served = serve => served,
    }
}

#[cfg(unix)]
async fn stop_signal() -> std::io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    tokio::select! {
        _ = interrupt.recv() => Ok(()),
        _ = terminate.recv() => Ok(()),
    }
}

#[cfg(not(unix))]
async fn stop_signal() -> std::io::Result<()> {
    tokio::signal::ctrl_c().await
}

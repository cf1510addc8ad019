//! Serving over stdin and stdout, until the client leaves or a signal comes.

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use super::Handler;
use crate::cli::StopSignals;
use crate::{Error, Result};

pub(crate) async fn serve_stdio(handler: Handler) -> Result<()> {
    // The handlers are in place before the first reply is sent.
    let mut signals = StopSignals::new()?;
    let serve = async {
        match handler.serve(rmcp::transport::io::stdio_pipes()).await {
            Ok(running) => running.waiting().await.map(drop).map_err(Error::internal),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(Error::caller(format!("The client did not open a session: {error}"))),
        }
    };
    tokio::select! {
        biased;
        () = signals.next() => Ok(()),
        served = serve => served,
    }
}

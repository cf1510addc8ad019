//! Serving over stdin and stdout, until the client leaves or a signal comes.

use std::pin::Pin;
use std::task::{Context, Poll, ready};

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tokio::io::{AsyncRead, ReadBuf};
use tokio_util::sync::CancellationToken;

use super::Handler;
use crate::cli::StopSignals;
use crate::{Error, Result};

pub(crate) async fn serve_stdio(handler: Handler) -> Result<()> {
    // The handlers are in place before the first reply is sent.
    let mut signals = StopSignals::new()?;
    let (stdin, stdout) = rmcp::transport::io::stdio_pipes();
    let input = Input { stdin, closed: handler.client_left.clone() };
    let serve = async {
        match handler.serve((input, stdout)).await {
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

/// Tells of the end of stdin at once. rmcp first waits for the requests that are still open.
struct Input<R> {
    stdin: R,
    closed: CancellationToken,
}

impl<R: AsyncRead + Unpin> AsyncRead for Input<R> {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<std::io::Result<()>> {
        let room = buffer.remaining();
        let outcome = ready!(Pin::new(&mut self.stdin).poll_read(context, buffer));
        if room > 0 && buffer.remaining() == room {
            self.closed.cancel();
        }
        Poll::Ready(outcome)
    }
}

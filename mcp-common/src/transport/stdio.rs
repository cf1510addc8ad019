//! Serving over stdin and stdout, until the client leaves or a signal comes.
//!
//! rmcp's own reader drops a line that it cannot parse, which leaves its caller waiting. This one answers it.

use std::collections::HashSet;
use std::io;
use std::time::Duration;

use rmcp::model::{ClientJsonRpcMessage, ClientNotification, JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::transport::io::{StdioReader, stdio_pipes};
use rmcp::{ErrorData, RoleServer, ServiceExt};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::Envelope;
use super::output::Output;
use crate::server::Handler;
use crate::signals::StopSignals;
use crate::{Error, Result};

/// What a pipe holds.
const READ_BYTES: usize = 64 << 10;
/// For a call that ran into its deadline to say so.
const TIME_TO_REPLY: Duration = Duration::from_secs(5);

pub(crate) async fn serve_stdio(mut handler: Handler) -> Result<()> {
    // The handlers are in place before the first reply is sent.
    let mut signals = StopSignals::new()?;
    let stdio = Stdio::new(&mut handler);
    let serve = async {
        match handler.serve(stdio).await {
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

/// rmcp drops `receive` whenever it has something to send, so all that was read so far is kept here.
struct Stdio {
    input: BufReader<StdioReader>,
    /// Empty once the line is past a limit.
    line: Vec<u8>,
    envelope: Envelope,
    output: Output,
    unanswered: HashSet<RequestId>,
    refusals: TaskTracker,
    client_left: CancellationToken,
    longest_call: Duration,
    /// Once stdin has closed: until when its requests are still answered.
    exit_by: Option<Instant>,
}

impl Stdio {
    fn new(handler: &mut Handler) -> Self {
        let (stdin, stdout) = stdio_pipes();
        Self {
            input: BufReader::with_capacity(READ_BYTES, stdin),
            line: Vec::new(),
            envelope: Envelope::default(),
            output: Output::new(stdout, handler.hand_over_tools()),
            unanswered: HashSet::new(),
            refusals: TaskTracker::new(),
            client_left: handler.client_left.clone(),
            longest_call: handler.call_timeout() + TIME_TO_REPLY,
            exit_by: None,
        }
    }

    /// Reads up to the end of a line, or of the input.
    async fn read_line(&mut self) {
        loop {
            let mut available = self.input.fill_buf().await.unwrap_or_default();
            if available.is_empty() {
                self.exit_by = Some(Instant::now() + self.longest_call);
                self.client_left.cancel();
                return;
            }
            let start = self.line.len();
            let length = io::BufRead::read_until(&mut available, b'\n', &mut self.line).unwrap_or_default();
            self.input.consume(length);
            self.envelope.read(&self.line[start..]);
            let is_whole = self.line.ends_with(b"\n");
            if !self.envelope.is_within_limits() {
                self.line = Vec::new();
            }
            if is_whole {
                return;
            }
        }
    }

    /// `None` for a blank line.
    fn admit(&mut self, line: &[u8], envelope: &Envelope) -> Result<Option<ClientJsonRpcMessage>, ErrorData> {
        if let Some(excess) = envelope.excess() {
            return Err(excess);
        }
        // PowerShell starts what it pipes with a byte-order mark.
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
        if line.is_empty() {
            return Ok(None);
        }
        let message = serde_json::from_slice(line).map_err(|error| unreadable(&error))?;
        match &message {
            JsonRpcMessage::Request(request) if !self.unanswered.insert(request.id.clone()) => {
                return Err(ErrorData::invalid_request(
                    "An earlier request with this id is still being answered.",
                    None,
                ));
            }
            JsonRpcMessage::Notification(sent) => match &sent.notification {
                ClientNotification::CancelledNotification(cancelled) => {
                    if let Some(id) = &cancelled.params.request_id {
                        self.unanswered.remove(id);
                    }
                }
                _ if envelope.id.is_some() => return Err(not_a_request()),
                _ => {}
            },
            _ => {}
        }
        Ok(Some(message))
    }
}

/// The parser's words for bad syntax quote none of the input. Those for a wrong shape may.
fn unreadable(error: &serde_json::Error) -> ErrorData {
    if error.is_data() {
        not_a_request()
    } else {
        ErrorData::parse_error(format!("The request is not valid JSON in UTF-8: {error}."), None)
    }
}

fn not_a_request() -> ErrorData {
    ErrorData::invalid_request(
        "A line must be one JSON-RPC 2.0 message, with `jsonrpc`, `method` and an object as `params`.",
        None,
    )
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let answered = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        if let Some(id) = answered {
            self.unanswered.remove(id);
        }
        self.output.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while self.exit_by.is_none() {
            self.read_line().await;
            let (line, envelope) = (std::mem::take(&mut self.line), std::mem::take(&mut self.envelope));
            match self.admit(&line, &envelope) {
                Ok(Some(message)) => return Some(message),
                Ok(None) => {}
                Err(error) => {
                    tracing::info!("refused: {}", error.message);
                    if let Some(refusal) = envelope.refusal(error) {
                        self.refusals.spawn(self.output.send(refusal));
                    }
                }
            }
        }
        // Told of the end now, rmcp would give the open requests only five seconds.
        let exit_by = self.exit_by?;
        if !self.unanswered.is_empty() {
            tokio::time::sleep_until(exit_by).await;
        }
        self.refusals.close();
        tokio::time::timeout_at(exit_by, self.refusals.wait()).await.ok();
        None
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.close().await
    }
}

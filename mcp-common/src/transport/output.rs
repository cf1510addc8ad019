//! Writes messages to stdout, a line each.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{JsonRpcMessage, JsonRpcResponse, ServerJsonRpcMessage, ServerResult};
use rmcp::transport::io::StdioWriter;
use tokio::io::AsyncWriteExt;
use tokio::sync::Mutex;

/// A client that no longer reads must not hold up the exit.
const TIME_TO_FLUSH: Duration = Duration::from_secs(1);

pub(super) struct Output(Arc<Mutex<Writer>>);

struct Writer {
    stdout: StdioWriter,
    /// rmcp drops the send of a cancelled call's progress. The rest of that line goes before the next.
    unsent: VecDeque<u8>,
    /// What fills the empty list of a reply to `tools/list`.
    tools: String,
}

impl Output {
    pub(super) fn new(stdout: StdioWriter, tools: String) -> Self {
        Self(Arc::new(Mutex::new(Writer { stdout, unsent: VecDeque::new(), tools })))
    }

    pub(super) fn send(&self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + use<> {
        let writer = Arc::clone(&self.0);
        async move {
            let mut writer = writer.lock().await;
            writer.flush().await?;
            let mut line = serde_json::to_string(&message)?;
            if let JsonRpcMessage::Response(JsonRpcResponse { result: ServerResult::ListToolsResult(_), .. }) = message
                && let Some((before, after)) = line.rsplit_once("[]")
            {
                line = [before, &writer.tools, after].concat();
            }
            line.push('\n');
            writer.unsent = line.into_bytes().into();
            writer.flush().await
        }
    }

    pub(super) async fn close(&self) -> io::Result<()> {
        tokio::time::timeout(TIME_TO_FLUSH, async { self.0.lock().await.flush().await }).await?
    }
}

impl Writer {
    async fn flush(&mut self) -> io::Result<()> {
        self.stdout.write_all_buf(&mut self.unsent).await?;
        self.unsent.shrink_to_fit();
        self.stdout.flush().await
    }
}

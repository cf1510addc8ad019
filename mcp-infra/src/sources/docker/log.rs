//! A container's log as it arrives.

use mcp_common::{Error, Result, Stream};

use super::client::NAME;
use super::log_lines::{LineReader, LogLine};

/// A container's log, which is read piece by piece in bounded memory.
pub(crate) struct Log {
    stream: Stream,
    /// `None` after the last piece.
    reader: Option<LineReader>,
}

impl Log {
    pub(crate) fn new(stream: Stream, has_terminal: bool) -> Self {
        Self { stream, reader: Some(LineReader::new(has_terminal)) }
    }

    /// Calls `each` with the lines that the next piece completes. False if there was nothing more to read.
    pub(crate) async fn read_piece(&mut self, mut each: impl FnMut(LogLine<'_>)) -> Result<bool> {
        let Some(mut reader) = self.reader.take() else { return Ok(false) };
        let outcome = match self.stream.chunk().await? {
            Some(chunk) => reader.feed(&chunk, &mut each).map(|()| self.reader = Some(reader)),
            None => reader.finish(&mut each),
        };
        outcome.map(|()| true).map_err(|problem| Error::service(NAME, problem))
    }

    pub(super) async fn read_all(mut self, mut each: impl FnMut(LogLine<'_>)) -> Result<()> {
        while self.read_piece(&mut each).await? {}
        Ok(())
    }
}

//! A reply that is read piece by piece, so that a long one takes little memory.

use std::sync::Arc;

use bytes::Bytes;
use reqwest::Response;

use super::send::{self, MAX_BODY_BYTES, Turn};
use super::{Endpoint, Request, failure};
use crate::Result;

/// The body of a reply, still arriving. Dropping it closes the connection.
pub struct Stream {
    endpoint: Arc<Endpoint>,
    response: Response,
    bytes_read: usize,
    _turn: Turn,
}

impl Stream {
    pub(super) async fn open(endpoint: Arc<Endpoint>, request: &Request) -> Result<Self> {
        let url = request.url(&endpoint.url)?;
        let opened =
            send::with_retries(&endpoint, request, &url, |response, turn| std::future::ready(Ok((response, turn))));
        let (response, turn) = opened.await.map_err(|error| endpoint.finished(error))?;
        Ok(Self { endpoint, response, bytes_read: 0, _turn: turn })
    }

    pub fn status(&self) -> u16 {
        self.response.status().as_u16()
    }

    /// The next piece, or `None` at the end. The limit on a body's size holds here too.
    pub async fn chunk(&mut self) -> Result<Option<Bytes>> {
        tokio::task::coop::consume_budget().await;
        let (endpoint, timeout) = (&self.endpoint, send::patience(&self.endpoint));
        let chunk = tokio::time::timeout(timeout, self.response.chunk())
            .await
            .map_err(|_| failure::timed_out(endpoint, timeout).error)?
            .map_err(|error| failure::cut_off(endpoint, error).error)?;
        self.bytes_read += chunk.as_ref().map_or(0, Bytes::len);
        if self.bytes_read > MAX_BODY_BYTES { Err(failure::too_large(endpoint).error) } else { Ok(chunk) }
    }
}

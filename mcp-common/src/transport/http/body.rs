//! Reads request bodies, within limits of size, time and total memory.

use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::response::Response;
use bytes::{Bytes, BytesMut};
use futures_util::StreamExt;
use hyper::StatusCode;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::routes::last_reply;
use crate::transport::{Envelope, MAX_MESSAGE_BYTES};

const LARGE_BYTES: usize = 1 << 20;
const MOST_LARGE_AT_ONCE: usize = 4;

pub(super) struct Reader {
    timeout: Duration,
    large_places: Semaphore,
}

pub(super) struct Received<'a> {
    /// Empty when the message is past a limit.
    pub(super) bytes: Bytes,
    pub(super) envelope: Envelope,
    _large_place: Option<SemaphorePermit<'a>>,
}

#[derive(Clone, Copy)]
pub(super) enum Refusal {
    TooLarge,
    TooSlow,
    CutOff,
}

impl Reader {
    pub(super) fn new(timeout: Duration) -> Self {
        Self { timeout, large_places: Semaphore::new(MOST_LARGE_AT_ONCE) }
    }

    pub(super) async fn read(&self, body: Body) -> Result<Received<'_>, Refusal> {
        if body.size_hint().lower() > MAX_MESSAGE_BYTES as u64 {
            return Err(Refusal::TooLarge);
        }
        let read = async {
            let (mut chunks, mut bytes, mut place) = (body.into_data_stream(), BytesMut::new(), None);
            let (mut envelope, mut length) = (Envelope::default(), 0);
            while let Some(chunk) = chunks.next().await {
                let chunk = chunk.map_err(|_| Refusal::CutOff)?;
                length += chunk.len();
                if length > MAX_MESSAGE_BYTES {
                    return Err(Refusal::TooLarge);
                }
                envelope.read(&chunk);
                if envelope.is_within_limits() {
                    bytes.extend_from_slice(&chunk);
                } else {
                    bytes = BytesMut::new();
                }
                if length > LARGE_BYTES && place.is_none() {
                    place = self.large_places.acquire().await.ok();
                }
            }
            Ok(Received { bytes: bytes.freeze(), envelope, _large_place: place })
        };
        tokio::time::timeout(self.timeout, read).await.unwrap_or(Err(Refusal::TooSlow))
    }
}

impl Refusal {
    pub(super) fn reply(self) -> Response {
        match self {
            Self::TooLarge => last_reply(
                StatusCode::PAYLOAD_TOO_LARGE,
                &format!("The request is over the limit of {} MB.", MAX_MESSAGE_BYTES >> 20),
            ),
            Self::TooSlow => last_reply(
                StatusCode::REQUEST_TIMEOUT,
                "The request did not arrive within `read_timeout_seconds` in [http].",
            ),
            Self::CutOff => last_reply(StatusCode::BAD_REQUEST, "The request's body is cut off."),
        }
    }
}

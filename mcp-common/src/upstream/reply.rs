//! A service's reply, as a client's parser sees it.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bytes::Bytes;
use serde::Deserialize;

use super::Endpoint;
use super::credentials::Credentials;
use crate::{Error, FailureCause, Result, ServiceFailure, mask_secrets, text};

/// A whole reply, decompressed.
pub struct Reply {
    pub(super) service: String,
    pub(super) status: u16,
    pub(super) body: Bytes,
    pub(super) lifetime: OnceLock<Duration>,
    credentials: Arc<Credentials>,
}

impl Reply {
    pub(super) fn new(endpoint: &Endpoint, status: u16, body: Bytes) -> Self {
        Self {
            service: endpoint.name.clone(),
            status,
            body,
            lifetime: OnceLock::new(),
            credentials: endpoint.credentials(),
        }
    }

    pub(super) fn without_credentials(self) -> Self {
        Self { body: self.credentials.removed_from_body(self.body), ..self }
    }

    /// A message of the service's, such as a warning, with secrets masked before it is cut to `max_chars`.
    pub fn quote(&self, message: &str, max_chars: usize) -> String {
        text::truncate(&mask_secrets(&self.credentials.removed_from_message(message)), max_chars).into_owned()
    }

    pub fn status(&self) -> u16 {
        self.status
    }

    pub fn bytes(&self) -> &[u8] {
        &self.body
    }

    pub fn text(&self) -> Result<&str> {
        str::from_utf8(&self.body).map_err(|error| self.error(format!("sent text that is not UTF-8: {error}.")))
    }

    /// The body as `T`, which may borrow from it. A failure says what was sent in its place.
    pub fn json<'a, T: Deserialize<'a>>(&'a self) -> Result<T> {
        serde_json::from_slice(&self.body).map_err(|error| {
            self.error(match self.body.trim_ascii_start().first() {
                None => "sent an empty reply.".to_owned(),
                Some(b'<') => {
                    "sent a web page in place of JSON: perhaps a login or error page, or its `url` is wrong.".to_owned()
                }
                Some(_) if error.is_eof() => "sent a reply that was cut off.".to_owned(),
                Some(_) => format!("sent a reply of an unexpected shape: {}.", self.quote(&error.to_string(), 200)),
            })
        })
    }

    /// A failure of the service. `problem` continues a sentence that starts with its name.
    pub fn error(&self, problem: impl Into<String>) -> Error {
        self.failure(problem).into()
    }

    /// The same, for a parser that adds advice, or knows the cause better than the status tells it.
    pub fn failure(&self, problem: impl Into<String>) -> ServiceFailure {
        let cause = FailureCause::of_status(self.status);
        ServiceFailure { status: Some(self.status), ..ServiceFailure::new(&self.service, cause, problem) }
    }

    /// Replaces the lifetime of a cached request, as for a "not there yet". Only the first call counts.
    pub fn cache_for(&self, lifetime: Duration) {
        self.lifetime.get_or_init(|| lifetime);
    }
}

//! A bearer token in a file that another program renews, as Kubernetes does for a service account.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use reqwest::header::HeaderValue;

use super::endpoint::sensitive;
use super::login::TOKENS_MASKED;
use crate::{Error, Result};

pub(super) struct TokenFile {
    path: PathBuf,
    /// Newest first.
    seen: Mutex<Vec<String>>,
}

impl TokenFile {
    pub(super) fn new(path: PathBuf) -> Self {
        Self { path, seen: Mutex::default() }
    }

    /// Read for each request, so that a renewal is never missed.
    pub(super) async fn header(&self) -> Result<HeaderValue> {
        let unusable = |why: &str| Error::operator(format!("Cannot use the token in {}: {why}.", self.path.display()));
        let text = tokio::fs::read_to_string(&self.path).await.map_err(|error| unusable(&error.to_string()))?;
        let token = text.trim();
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        if seen.first().is_none_or(|newest| newest != token) {
            seen.insert(0, token.to_owned());
            seen.truncate(TOKENS_MASKED);
        }
        sensitive(&format!("Bearer {token}")).ok_or_else(|| unusable("it has a character that a header cannot hold"))
    }

    pub(super) fn recent_tokens(&self) -> Vec<String> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

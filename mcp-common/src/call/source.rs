//! Who published the data of an answer.

use jiff::Timestamp;
use serde::Serialize;

/// Who published the data. Each [`Upstream`](crate::Upstream) that a call reads adds its own.
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct Source {
    pub(crate) name: String,
    pub(crate) fetched_at: Option<Timestamp>,
    pub(crate) link: Option<String>,
}

impl Source {
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), fetched_at: None, link: None }
    }

    /// A page where a person can see the same data.
    pub fn link(self, link: impl Into<String>) -> Self {
        Self { link: Some(link.into()), ..self }
    }

    /// A publisher is listed once, with its oldest fetch and its last link.
    pub(crate) fn merge_into(self, sources: &mut Vec<Self>) {
        match sources.iter_mut().find(|known| known.name == self.name) {
            Some(known) => {
                known.fetched_at = known.fetched_at.into_iter().chain(self.fetched_at).min();
                known.link = self.link.or(known.link.take());
            }
            None => sources.push(self),
        }
    }
}

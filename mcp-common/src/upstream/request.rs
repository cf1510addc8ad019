//! What a client asks of its service. Every part is escaped, so a caller's text stays text.

use std::fmt::Display;
use std::time::Duration;

use url::{Url, form_urlencoded};

use crate::{Error, Result};

/// Structs of text take more than the text: each string has a header, and the allocator rounds it up.
const USUAL_GROWTH: usize = 2;

/// A read-only request. By default it asks for JSON, is retried, and is not cached.
#[derive(Clone)]
#[must_use]
pub struct Request {
    segments: Vec<String>,
    query: Vec<(String, String)>,
    pub(super) form: Option<String>,
    pub(super) accept: &'static str,
    pub(super) expected: &'static [u16],
    pub(super) lifetime: Duration,
    pub(super) growth: usize,
    pub(super) may_retry: bool,
    pub(super) may_leave_origin: bool,
}

impl Request {
    /// A GET of these path segments, below the service's `url`.
    pub fn get(segments: impl IntoIterator<Item = impl Display>) -> Self {
        Self {
            segments: segments.into_iter().map(|segment| segment.to_string()).collect(),
            query: Vec::new(),
            form: None,
            accept: "application/json",
            expected: &[],
            lifetime: Duration::ZERO,
            growth: USUAL_GROWTH,
            may_retry: true,
            may_leave_origin: false,
        }
    }

    /// A POST of a form, for a question that is too long for a URL.
    pub fn post_form<K: AsRef<str>, V: AsRef<str>>(
        segments: impl IntoIterator<Item = impl Display>,
        fields: impl IntoIterator<Item = (K, V)>,
    ) -> Self {
        let form = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        Self { form: Some(form), ..Self::get(segments) }
    }

    pub fn query(mut self, name: impl Display, value: impl Display) -> Self {
        self.query.push((name.to_string(), value.to_string()));
        self
    }

    pub fn accept(self, media_type: &'static str) -> Self {
        Self { accept: media_type, ..self }
    }

    /// Statuses besides 2xx that mean something to the parser, such as a 404 for "no rows".
    pub fn expecting(self, statuses: &'static [u16]) -> Self {
        Self { expected: statuses, ..self }
    }

    /// How long a reply stays fresh. `Duration::MAX` is for good.
    pub fn cache_for(self, lifetime: Duration) -> Self {
        Self { lifetime, ..self }
    }

    /// How many times the size of its body the parsed value may take, which is what counts against `memory_mb`.
    pub fn growing(self, times: usize) -> Self {
        Self { growth: times, ..self }
    }

    /// For a service that punishes a second try.
    pub fn never_retry(self) -> Self {
        Self { may_retry: false, ..self }
    }

    /// For a download that the service hands to another host. Only HTTPS is followed, and with no credentials.
    pub fn following_redirects(self) -> Self {
        Self { may_leave_origin: true, ..self }
    }

    pub(super) fn url(&self, base: &Url) -> Result<Url> {
        if self.segments.iter().any(|segment| matches!(segment.as_str(), "." | "..")) {
            return Err(Error::caller("A name cannot be \".\" or \"..\"."));
        }
        // A URL's path drops these, which would turn ".\t." into "..".
        if self.segments.iter().any(|segment| segment.contains(['\t', '\n', '\r'])) {
            return Err(Error::caller("A name cannot hold a tab or a line break."));
        }
        let mut url = base.clone();
        if !self.segments.is_empty() {
            url.path_segments_mut()
                .map_err(|()| Error::internal("a base URL has no path"))?
                .pop_if_empty()
                .extend(&self.segments);
        }
        if !self.query.is_empty() {
            url.query_pairs_mut().extend_pairs(&self.query);
            // Not every service reads "+" as a space. A real plus is "%2B" by now.
            let query = url.query().map(|query| query.replace('+', "%20"));
            url.set_query(query.as_deref());
        }
        Ok(url)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_callers_text_cannot_leave_its_segment_or_value() {
        let base = Url::parse("http://localhost/prom/").unwrap();
        let url = Request::get(["api", "../a?b#c", "%2e%2e"]).query("q", "a b+c&d=e").url(&base).unwrap();
        assert_eq!(url.as_str(), "http://localhost/prom/api/..%2Fa%3Fb%23c/%252e%252e?q=a%20b%2Bc%26d%3De");
        assert!(Request::get(["api", ".."]).url(&base).is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_text_is_read_back_from_its_segment_and_value(text in r"([./\\?#&=+%;: ñ🏁\t\n\x00]|%2e){1,6}") {
            let base = Url::parse("http://localhost/prom/").unwrap();
            let url = Request::get(["a"]).query("q", &text).url(&base).unwrap();
            prop_assert_eq!(url.query_pairs().into_owned().collect::<Vec<_>>(), [("q".to_owned(), text.clone())]);
            let Ok(url) = Request::get(["a", &text, "z"]).url(&base) else {
                prop_assert!(text == "." || text == ".." || text.contains(['\t', '\n']));
                return Ok(());
            };
            let decoded = |segment| percent_encoding::percent_decode_str(segment).decode_utf8_lossy().into_owned();
            prop_assert_eq!(url.path_segments().unwrap().map(decoded).collect::<Vec<_>>(), ["prom", "a", &text, "z"]);
        }
    }
}

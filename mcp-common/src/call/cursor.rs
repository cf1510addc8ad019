//! A place in a long answer. It holds all its own state, so any process can go on from it.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use jiff::Timestamp;
use rmcp::model::JsonObject;

use crate::{Error, Result};

/// Arguments that may change from page to page.
const PAGE_ARGUMENTS: [&str; 3] = ["cursor", "limit", "chart"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cursor {
    pub(crate) offset: u32,
    /// The first page's now, so that "the last hour" is the same hour on every page.
    pub(crate) now: Timestamp,
    /// A checksum of the tool and its arguments.
    question: u32,
}

impl Cursor {
    pub(crate) fn first_page(question: u32) -> Self {
        let now = Timestamp::now();
        Self { offset: 0, now: Timestamp::from_millisecond(now.as_millisecond()).unwrap_or(now), question }
    }

    /// Where a call with these coerced arguments starts.
    pub(crate) fn of_call(tool: &str, arguments: &JsonObject) -> Result<Self> {
        let mut asked: Vec<String> = arguments
            .iter()
            .filter(|(name, _)| !PAGE_ARGUMENTS.contains(&name.as_str()))
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        asked.sort_unstable();
        let question = crc32fast::hash(format!("{tool} {}", asked.join(" ")).as_bytes());
        let Some(given) = arguments.get("cursor").and_then(|cursor| cursor.as_str()) else {
            return Ok(Self::first_page(question));
        };
        match Self::decode(given.trim()) {
            Some(cursor) if cursor.question == question => Ok(cursor),
            Some(_) => Err(Error::caller(
                "`cursor` belongs to another question, or was miscopied. Send it as it came, with the same arguments \
                 as the call that returned it.",
            )),
            None => Err(Error::caller("`cursor` is not a `next_cursor` of this server. Leave it out to start again.")),
        }
    }

    pub(crate) fn encode(self) -> String {
        let place = [&self.offset.to_be_bytes()[..], &self.now.as_millisecond().to_be_bytes()].concat();
        // The checksum covers the place too, or one wrong letter would give another page or another time.
        let checksum = self.question ^ crc32fast::hash(&place);
        URL_SAFE_NO_PAD.encode([&place[..], &checksum.to_be_bytes()].concat())
    }

    fn decode(text: &str) -> Option<Self> {
        let bytes = URL_SAFE_NO_PAD.decode(text).ok()?;
        let (place, checksum) = bytes.split_last_chunk()?;
        let (offset, now) = place.split_first_chunk()?;
        Some(Self {
            offset: u32::from_be_bytes(*offset),
            now: Timestamp::from_millisecond(i64::from_be_bytes(now.try_into().ok()?)).ok()?,
            question: u32::from_be_bytes(*checksum) ^ crc32fast::hash(place),
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn cursor(tool: &str, arguments: &Value) -> Result<Cursor> {
        Cursor::of_call(tool, arguments.as_object().unwrap())
    }

    #[test]
    fn a_cursor_resumes_only_its_own_question() {
        let first = cursor("search", &json!({"a": 1, "b": 2})).unwrap();
        let next = Cursor { offset: 20, now: Timestamp::from_second(1_700_000_000).unwrap(), ..first };
        let text = next.encode();
        assert_eq!(cursor("search", &json!({"b": 2, "a": 1, "limit": 5, "cursor": text})), Ok(next));
        assert!(cursor("search", &json!({"a": 1, "cursor": text})).is_err());
        assert!(cursor("other", &json!({"a": 1, "b": 2, "cursor": text})).is_err());
        assert!(cursor("search", &json!({"a": 1, "b": 2, "cursor": "20"})).is_err());
    }

    #[test]
    fn a_cursor_with_one_wrong_letter_is_refused() {
        let text = Cursor { offset: 20, ..cursor("search", &json!({})).unwrap() }.encode();
        for (at, letter) in text.char_indices() {
            let mut miscopied = text.clone();
            miscopied.replace_range(at..=at, if letter == 'A' { "Q" } else { "A" });
            assert!(cursor("search", &json!({"cursor": miscopied})).is_err(), "{miscopied} for {text}");
        }
    }
}

//! Measures a message as its bytes arrive, and finds its `id` and `method`, without parsing it.
//!
//! A parsed value takes over a hundred times the bytes of a `0,`, so the limits come first. The id is found wherever it
//! stands, also in a message that is too large to keep or is not valid JSON, so that the refusal reaches its caller.

use rmcp::ErrorData;
use rmcp::model::{RequestId, ServerJsonRpcMessage};

/// Four times the 8 MB of invoice XML: some JSON encoders spend six bytes on each `<`, `>` and accent.
pub(crate) const MAX_BYTES: usize = 32 << 20;
/// A little over the longest argument, so that a tool's own limit is the one that users meet.
const MAX_TEXT_BYTES: usize = 10 << 20;
const MAX_VALUES: usize = 100_000;
const MAX_DEPTH: usize = 100;
/// A longer member of the outermost object is no id or method.
const LONGEST_MEMBER: usize = 1024;

#[derive(Default)]
pub(crate) struct Envelope {
    pub(crate) id: Option<RequestId>,
    pub(crate) method: Option<String>,
    /// It has a `result` or an `error`, and must not be answered.
    is_response: bool,
    bytes: usize,
    text_bytes: usize,
    values: usize,
    depth: usize,
    deepest: usize,
    place: Place,
    /// The start of the member of the outermost object that is being read.
    member: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
enum Place {
    #[default]
    BetweenStrings,
    InString,
    AfterBackslash,
}

impl Envelope {
    pub(crate) fn read(&mut self, chunk: &[u8]) {
        let (mut at, mut member_start, length) = (0, 0, chunk.len());
        self.bytes += length;
        // No iterator: this loop sees every byte, also in a debug build.
        while at < length {
            match (self.place, chunk[at]) {
                (Place::InString, b'"') => self.place = Place::BetweenStrings,
                (Place::InString, b'\\') => self.place = Place::AfterBackslash,
                (Place::InString, _) => self.text_bytes += 1,
                (Place::AfterBackslash, escape) => {
                    // The four digits after `u` are counted next, and stand for as little as one byte.
                    self.text_bytes =
                        if escape == b'u' { self.text_bytes.saturating_sub(3) } else { self.text_bytes + 1 };
                    self.place = Place::InString;
                }
                (Place::BetweenStrings, b'"') => self.place = Place::InString,
                (Place::BetweenStrings, b'{' | b'[') => {
                    self.values += 1;
                    self.depth += 1;
                    if self.depth > self.deepest {
                        self.deepest = self.depth;
                    }
                    if self.depth == 1 {
                        self.member.clear();
                        member_start = at + 1;
                    }
                }
                (Place::BetweenStrings, mark @ (b',' | b'}' | b']')) => {
                    if self.depth == 1 {
                        self.keep(&chunk[member_start..at]);
                        self.end_member();
                        member_start = at + 1;
                    }
                    if mark == b',' {
                        self.values += 1;
                    } else if self.depth > 0 {
                        self.depth -= 1;
                    }
                }
                (Place::BetweenStrings, _) => {}
            }
            at += 1;
        }
        self.keep(&chunk[member_start..]);
    }

    fn keep(&mut self, part: &[u8]) {
        let room = LONGEST_MEMBER - self.member.len();
        self.member.extend_from_slice(&part[..part.len().min(room)]);
    }

    fn end_member(&mut self) {
        let value =
            |key: &[u8]| self.member.trim_ascii_start().strip_prefix(key)?.trim_ascii_start().strip_prefix(b":");
        if let Some(id) = value(br#""id""#) {
            self.id = serde_json::from_slice(id).ok();
        } else if let Some(method) = value(br#""method""#) {
            self.method = serde_json::from_slice(method).ok();
        } else if value(br#""result""#).or(value(br#""error""#)).is_some() {
            self.is_response = true;
        }
        self.member.clear();
    }

    pub(crate) fn is_within_limits(&self) -> bool {
        self.excess().is_none()
    }

    /// The error that names the limit, if the bytes so far are past one.
    pub(crate) fn excess(&self) -> Option<ErrorData> {
        let excess = if self.bytes > MAX_BYTES {
            format!("is over the limit of {} MB", MAX_BYTES >> 20)
        } else if self.text_bytes > MAX_TEXT_BYTES {
            format!("has more text than the limit of {} MB", MAX_TEXT_BYTES >> 20)
        } else if self.deepest > MAX_DEPTH {
            format!("is nested deeper than the limit of {MAX_DEPTH} levels")
        } else if self.values > MAX_VALUES {
            format!("has more values than the limit of {MAX_VALUES}")
        } else {
            return None;
        };
        Some(ErrorData::invalid_request(format!("The request {excess}. Send it in smaller parts."), None))
    }

    /// The reply that carries `error`. A notification and a response get none.
    pub(crate) fn refusal(&self, error: ErrorData) -> Option<ServerJsonRpcMessage> {
        let is_notification =
            self.id.is_none() && self.method.as_ref().is_some_and(|name| name.starts_with("notifications/"));
        (!self.is_response && !is_notification).then(|| ServerJsonRpcMessage::error(error, self.id.clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_id_is_found_wherever_it_stands_and_however_the_bytes_arrive() {
        let cases = [
            (r#"{"id":7,"method":"ping"}"#, Some(RequestId::Number(7))),
            (r#" { "method":"ping", "params":{"id":1,"a":[{"id":2}]} , "id" : 7 }"#, Some(RequestId::Number(7))),
            (r#"{"method":"ping","a":"\",\"id\":1,\\","id":"x,}"}"#, Some(RequestId::String("x,}".into()))),
            (r#"{"id":7,"method":"ping","params":{"cut off"#, Some(RequestId::Number(7))),
            (r#"{"method":"ping","params":{"id":1},"identity":2}"#, None),
        ];
        for (message, id) in cases {
            for size in 1..=message.len() {
                let mut envelope = Envelope::default();
                message.as_bytes().chunks(size).for_each(|chunk| envelope.read(chunk));
                assert_eq!((&envelope.id, envelope.method.as_deref()), (&id, Some("ping")), "{message} by {size}");
            }
        }
    }

    #[test]
    fn marks_inside_text_are_no_values_and_an_escape_is_one_byte() {
        let mut envelope = Envelope::default();
        envelope.read(format!(r#"{{"xml":"{}"}}"#, r"[{,\u003c\n".repeat(200_000)).as_bytes());
        assert_eq!((envelope.values, envelope.deepest, envelope.text_bytes), (1, 1, 1_000_003));
    }
}

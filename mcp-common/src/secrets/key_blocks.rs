//! Finds private keys in the armour of PEM, OpenSSH, PGP and OpenVPN.

use std::ops::RangeInclusive;

use regex::regex;

use super::{MASK, Span};

const BEGIN: &str = "-----BEGIN ";
const END: &str = "-----END ";
/// PEM breaks its lines at 64 characters, OpenSSH at 70, and others at 76.
const LINE_LENGTHS: RangeInclusive<usize> = 64..=76;
/// More than a PGP key with several subkeys has. A block that never ends must not hide the rest of a log.
const MOST_LINES: usize = 200;

/// Where each block's content begins, and where it ends if it does.
fn blocks(text: &str) -> impl Iterator<Item = (usize, Option<usize>)> {
    let mut from = text.find(BEGIN);
    std::iter::from_fn(move || {
        let header = regex!(r"(?-u)-----BEGIN [A-Za-z0-9 ]{0,30}(?:PRIVATE KEY(?: BLOCK)?|Static key V1)-----");
        let start = header.find_at(text, from?)?.end();
        from = text[start..].find(END).map(|length| start + length);
        Some((start, from))
    })
}

pub(super) fn find(text: &str, spans: &mut Vec<Span>) {
    if text.contains(BEGIN) {
        spans.extend(blocks(text).map(|(start, end)| start..end.unwrap_or(text.len())));
    }
    // A filter or a period can leave a key's lines without their header.
    let mut start = 0;
    for line in text.split('\n') {
        let content = line.trim_end_matches(['"', '}', '\r', ' ']).trim_end_matches("\\n");
        let encoded = content.bytes().rev().take_while(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(byte));
        let last_word = content.len() - encoded.count()..content.len();
        let stands_alone = content[..last_word.start].chars().next_back().is_none_or(|c| " \t\"|".contains(c));
        if LINE_LENGTHS.contains(&last_word.len()) && stands_alone && is_base64(&content[last_word.clone()]) {
            spans.push(start + last_word.start..start + last_word.end);
        }
        start += line.len() + 1;
    }
}

/// Hexadecimal digests have one case, and paths and names have few capitals.
fn is_base64(word: &str) -> bool {
    let capitals = word.bytes().filter(u8::is_ascii_uppercase).count();
    capitals * 5 >= word.len() && word.contains(|c: char| c.is_ascii_lowercase())
}

/// Follows a log line by line, to know which lines are inside a private key, whatever their prefix.
#[derive(Default)]
pub struct KeyBlock {
    lines_left: usize,
}

impl KeyBlock {
    /// The line with its part of a key masked, if it has one. Give it every line, in order.
    pub fn masked(&mut self, line: &str) -> Option<String> {
        if line.contains(BEGIN) {
            self.lines_left = if matches!(blocks(line).last(), Some((_, None))) { MOST_LINES } else { 0 };
            return None;
        }
        self.lines_left = self.lines_left.checked_sub(1)?;
        let (content, end) = line.split_at(line.find(END).unwrap_or(line.len()));
        if !end.is_empty() {
            self.lines_left = 0;
        }
        // Another thread's lines may stand between a key's, and keep their words.
        let last = regex!(r#"(?-u)(?:^|[\s"])([A-Za-z0-9+/=]+)(?:\\n)?["}\s]*$"#).captures(content)?.get(1)?;
        let is_word = regex!(r"^(?:[A-Z]?[a-z]{1,15}|[A-Z]{1,15}|[0-9]+[a-z]{0,2})$").is_match(last.as_str());
        (!is_word).then(|| [&content[..last.start()], MASK, &content[last.end()..], end].concat())
    }
}

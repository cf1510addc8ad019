//! Splits a message into its fixed words and the values between them.

use std::net::IpAddr;
use std::ops::Range;

use crate::logs::reading::prefix;

/// The words after these count as one, so that a long line costs no more to compare.
const MOST_WORDS: usize = 60;
const LONGEST_TIME: usize = 30;
/// The hash of every value.
pub(super) const VALUE: u64 = 0;

/// In the order in which a pattern shows them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// A word that was found to vary.
    Word,
    Address,
    /// Of a user, a host, a file.
    Name,
    /// Also a size, a duration or a hexadecimal id.
    Number,
    Port,
}

#[derive(Clone, Debug)]
pub(super) struct Word {
    pub place: Range<usize>,
    pub kind: Kind,
    pub hash: u64,
}

/// Times and process ids are left out, since they tell nothing apart.
pub(super) fn split(text: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::with_capacity(16);
    let (mut start, mut previous) = (0, "");
    for piece in text.as_bytes().split(|byte| is_separator(*byte)) {
        let (place, piece_end) = (start..start + piece.len(), start + piece.len());
        start = piece_end + 1;
        let word = text[place.clone()].trim_end_matches(['.', ':']);
        let place = place.start..place.start + word.len();
        if word.is_empty() || is_bookkeeping(text, &place, previous) {
            previous = if word.is_empty() { previous } else { "" };
            continue;
        }
        let kind = match kind_of(word) {
            Kind::Word | Kind::Number if is_one_of(previous, &["user", "username"]) => Kind::Name,
            Kind::Number if previous.ends_with("port") => Kind::Port,
            kind => kind,
        };
        previous = word;
        match (kind, words.last_mut()) {
            // A list of numbers is one value, however long.
            (Kind::Number, Some(last)) if last.kind == Kind::Number => last.place.end = place.end,
            (Kind::Address, _) => push_address(text, place, &mut words),
            _ => words.push(Word { place, kind, hash: if kind == Kind::Word { hash(word) } else { VALUE } }),
        }
    }
    if words.len() > MOST_WORDS {
        let rest = words.split_off(MOST_WORDS);
        let hash = rest.iter().fold(1, |sum: u64, word| sum.rotate_left(5) ^ word.hash);
        words.push(Word { place: rest[0].place.start..text.len(), kind: Kind::Word, hash });
    }
    words
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'=' | b',' | b';' | b'"' | b'\'' | b'?' | b'&' | b'/' | b'|')
        || matches!(byte, b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'<' | b'>')
}

fn is_one_of(word: &str, all: &[&str]) -> bool {
    all.iter().any(|one| word.eq_ignore_ascii_case(one))
}

/// A part of a date or time, or a process id.
fn is_bookkeeping(text: &str, place: &Range<usize>, previous: &str) -> bool {
    let (before, word, after) = (&text[..place.start], &text[place.clone()], &text[place.end..]);
    if !word.bytes().any(|byte| byte.is_ascii_digit()) {
        return prefix::is_calendar_word(word);
    }
    // Whatever is numbered up to the time, or touches it, is the header: a day, a thread, milliseconds.
    let is_numeric = word.bytes().all(|byte| byte.is_ascii_digit() || b"+-#".contains(&byte));
    let is_time_near = || {
        let before = &before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST_TIME))..];
        let after = &after[..after.floor_char_boundary(LONGEST_TIME)];
        before.rsplit(' ').take(2).chain(after.split(' ').take(3)).any(prefix::is_time)
    };
    let is_in_brackets = before.trim_end().ends_with(['[', '(']) && after.trim_start().starts_with(']');
    prefix::is_time(word)
        || is_numeric
            && (is_in_brackets
                || is_one_of(previous, &["pid", "process", "child"])
                || word.contains('#')
                || is_time_near())
        || before.is_empty()
            && word.len() >= 10
            && word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
            && kind_of(word) == Kind::Number
}

pub(super) fn kind_of(word: &str) -> Kind {
    if !word.bytes().any(|byte| byte.is_ascii_digit()) {
        Kind::Word
    } else if word.contains(['.', ':']) && without_port(word).parse::<IpAddr>().is_ok() {
        Kind::Address
    } else if word.starts_with(|c: char| c.is_ascii_digit() || "-+#".contains(c))
        || word.len() >= 8 && word.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
    {
        Kind::Number
    } else {
        Kind::Name
    }
}

/// Only an IPv4 address is split. An IPv6 one is in brackets when it has a port.
fn without_port(word: &str) -> &str {
    word.split_once([':', '#']).filter(|(host, _)| host.contains('.')).map_or(word, |(host, _)| host)
}

fn push_address(text: &str, place: Range<usize>, words: &mut Vec<Word>) {
    // sshd and others: "for ann from ADDRESS", or "for invalid user ann from ADDRESS".
    let is = |word: &Word, expected: &str| text[word.place.clone()] == *expected;
    if let [before @ .., from] = words.as_slice()
        && is(from, "from")
        && let Some(length) = before.iter().rev().take(4).position(|word| is(word, "for")).filter(|length| *length > 0)
    {
        let name = before.len() - length..before.len();
        let place = before[name.start].place.start..before[name.end - 1].place.end;
        words.splice(name, [Word { place, kind: Kind::Name, hash: VALUE }]);
    }
    let end = place.start + without_port(&text[place.clone()]).len();
    words.push(Word { place: place.start..end, kind: Kind::Address, hash: VALUE });
    if end < place.end {
        words.push(Word { place: end + 1..place.end, kind: Kind::Port, hash: VALUE });
    }
}

/// FNV-1a, which is quick on short words.
fn hash(word: &str) -> u64 {
    word.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

//! Splits a message into its fixed words and the values between them.

use std::net::IpAddr;
use std::ops::Range;

use crate::model::logs::reading::prefix;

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
    // The word before, if it is a fixed one.
    let (mut start, mut label) = (0, "");
    for piece in text.as_bytes().split(|byte| is_separator(*byte)) {
        let word = text[start..start + piece.len()].trim_end_matches(['.', ':']);
        let place = start..start + word.len();
        start += piece.len() + 1;
        if word.is_empty() {
            continue;
        }
        let (before, after) = (&text[..place.start], &text[place.end..]);
        let kind = match kind_of(word) {
            Kind::Word if before.ends_with('=') => Kind::Name,
            Kind::Word | Kind::Number if is_one_of(label, &["user", "username"]) && word != "from" => Kind::Name,
            Kind::Number if is_one_of(label, &["port", "spt"]) => Kind::Port,
            kind => kind,
        };
        let is_left_out = match kind {
            Kind::Word => prefix::is_calendar_word(word),
            Kind::Number => is_of_time(before, word, after) || is_process_id(before, word, after, label),
            _ => prefix::is_time(word),
        };
        label = if kind == Kind::Word { word } else { "" };
        match (kind, words.last_mut()) {
            _ if is_left_out => {}
            // A list of numbers is one value, however long.
            (Kind::Number, Some(last))
                if last.kind == Kind::Number && matches!(&text[last.place.end..place.start], "," | ", ") =>
            {
                last.place.end = place.end;
            }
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

/// The same for a request, whose path is one value. When a backend is down, every path fails in the same way.
pub(super) fn split_request(text: &str) -> Vec<Word> {
    let mut words = split(text);
    if let Some(start) = text.rfind(" /").map(|space| space + 1) {
        let end = text[start..].find([' ', '\n']).map_or(text.len(), |length| start + length);
        let path = text[start..end].split('?').next().unwrap_or_default().trim_end_matches(':');
        let [first, after] = [start, end].map(|at| words.partition_point(|word| word.place.end <= at));
        // The word that stands for the end of a long line may reach over the path.
        if words.get(after).is_none_or(|next| next.place.start >= end)
            && words.get(first).is_none_or(|word| word.place.start >= start)
        {
            words.splice(first..after, [Word { place: start..start + path.len(), kind: Kind::Name, hash: VALUE }]);
        }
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

/// Whether a number is a time, or its day, year, fraction or zone.
fn is_of_time(before: &str, number: &str, after: &str) -> bool {
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST_TIME))..];
    let after = &after[..after.floor_char_boundary(LONGEST_TIME)];
    let (left, touching) = before.rsplit_once(' ').unwrap_or(("", before));
    let left = left.trim_end().rsplit([' ', '[']).next().unwrap_or_default();
    let (rest, right) = after.split_once(' ').unwrap_or((after, ""));
    let right = right.split(' ').next().unwrap_or_default();
    let is_month = |word: &str| word.split(['/', '-']).any(prefix::is_calendar_word);
    let is_seconds =
        before.is_empty() && number.starts_with('1') && number.split('.').next().is_some_and(|whole| whole.len() == 10);
    let is_day = number.len() <= 2 && (is_month(left) || is_month(right) || is_month(rest));
    let is_year_or_zone = number.len() >= 4 && number.len() <= 6 && (prefix::is_time(left) || prefix::is_time(right));
    let is_part =
        prefix::is_time(touching) || (rest.starts_with('/') || touching.ends_with('/')) && prefix::is_time(right);
    prefix::is_time(number) || is_month(number) || is_seconds || is_day || is_year_or_zone || is_part
}

/// `sshd[7]:`, `[7] [INFO]`, `pid 7`, and nginx's `7#7: *3`. Also the id of a thread, which has the same forms.
fn is_process_id(before: &str, number: &str, after: &str, label: &str) -> bool {
    let is_in_brackets = before.trim_end().ends_with('[') && after.trim_start().starts_with(']');
    let is_in_sentence = before.ends_with(" [") && label.starts_with(char::is_lowercase) && !after.starts_with("]:");
    is_in_brackets && !is_in_sentence
        || is_one_of(label, &["pid", "tid"])
        || number[1..].contains('#')
        || number.starts_with('*')
}

pub(super) fn kind_of(word: &str) -> Kind {
    if !word.bytes().any(|byte| byte.is_ascii_digit()) {
        Kind::Word
    } else if word.contains(['.', ':']) && without_port(word).parse::<IpAddr>().is_ok() {
        Kind::Address
    } else if word.starts_with(|c: char| c.is_ascii_digit() || "-+#*".contains(c))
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

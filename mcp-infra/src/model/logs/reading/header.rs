//! The level that a plain line states before its message begins.

use super::{Level, failure, prefix};
use crate::model::logs::level::Scale;

/// A header is times, ids and bracketed names, and at most this many plain words, such as a host and a logger.
const MOST_PLAIN_WORDS: usize = 3;
const LONGEST_HEADER: usize = 256;
/// These name a component as often as a level, and so count only in capitals or as MySQL's `[Note]`.
const ORDINARY_WORDS: [&str; 6] = ["log", "note", "system", "success", "config", "fine"];
/// A clearer level further on overrules these.
const DOUBTFUL_WORDS: [&str; 3] = ["alert", "trace", "deprecated"];

pub(super) fn level(line: &str) -> Option<Level> {
    let own = prefix::without_syslog_header(line);
    let outer = by_fixed_place(own).or_else(|| by_words(own)).or_else(|| by_priority(line));
    // php-fpm passes on a fatal error as a notice.
    let inner = prefix::relayed(own).and_then(|relayed| {
        by_words(relayed).or_else(|| failure::sounds_like_failure(relayed).then_some(Level::Error))
    });
    outer.max(inner)
}

/// The formats in which a single character is the level, and only its place says so.
fn by_fixed_place(line: &str) -> Option<Level> {
    let digits = |bytes: &[u8]| bytes.iter().all(u8::is_ascii_digit);
    match line.as_bytes() {
        // klog: "E0131 03:00:00".
        all @ [initial @ (b'I' | b'W' | b'E' | b'F'), _, _, _, _, b' ', _, _, b':', ..] if digits(&all[1..5]) => {
            Level::of_initial(*initial)
        }
        // qBittorrent: "(W) 2026-01-31T03:00:00".
        [b'(', initial, b')', b' ', ..] if line[4..].split(' ').next().is_some_and(prefix::is_time) => {
            Level::of_initial(*initial)
        }
        // apt: "E: ".
        [initial @ (b'E' | b'W'), b':', b' ', ..] => Level::of_initial(*initial),
        [b'0'..=b'9', ..] => of_redis(line),
        _ => None,
    }
}

/// "1:M 31 Jan 2026 03:00:00.000 # ". Redis has no level above "#", which it gives to advice and failures alike.
fn of_redis(line: &str) -> Option<Level> {
    let mut words = line.splitn(7, ' ');
    words.next()?.strip_suffix(['X', 'C', 'S', 'M'])?.strip_suffix(':')?;
    let (mark, message) = (words.nth(4)?, words.next().unwrap_or_default());
    let is_advice = || message.get(..7).and_then(Level::of_word) == Some(Level::Warning);
    match mark {
        "#" if !is_advice() && failure::sounds_like_failure(message) => Some(Level::Error),
        "#" => Some(Level::Warning),
        "*" | "-" => Some(Level::Info),
        "." => Some(Level::Debug),
        _ => None,
    }
}

/// Syslog's "<27>".
fn by_priority(line: &str) -> Option<Level> {
    let number: u8 = line.strip_prefix('<')?.split_once('>')?.0.parse().ok()?;
    Scale::Syslog.level((number % 8).into())?.if_chosen()
}

/// A run of letters and digits that may be a level, and where it stands.
struct Candidate<'a> {
    before: &'a str,
    name: &'a str,
    after: &'a str,
    plain_words: usize,
    follows_time: bool,
    is_in_brackets: bool,
}

fn by_words(line: &str) -> Option<Level> {
    let line = &line[..line.floor_char_boundary(LONGEST_HEADER)];
    let (mut plain_words, mut depth, mut follows_time, mut doubtful) = (0, 0_usize, false, None);
    let mut start = 0;
    for word in line.split([' ', '\t']) {
        let word_start = start;
        start += word.len() + 1;
        if word.is_empty() {
            continue;
        }
        if word.starts_with(['"', '\'']) || plain_words > MOST_PLAIN_WORDS {
            break;
        }
        let mut at = word_start;
        for piece in word.split_inclusive(|c: char| !c.is_ascii_alphanumeric() && c != '_') {
            let name = piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            let (before, after) = (&line[..at], &line[at + name.len()..]);
            let candidate = Candidate { before, name, after, plain_words, follows_time, is_in_brackets: depth > 0 };
            match candidate.level() {
                Some(level) if DOUBTFUL_WORDS.contains(&name) => doubtful = doubtful.or(Some(level)),
                // In "Failed to run INFO" the message began earlier.
                Some(level) if level < Level::Warning && candidate.follows_failure() => return None,
                Some(level) => return Some(level),
                None => {}
            }
            depth = match piece.as_bytes().last() {
                Some(b'[' | b'(' | b'<') => depth + 1,
                Some(b']' | b')' | b'>') => depth.saturating_sub(1),
                _ => depth,
            };
            at += piece.len();
        }
        plain_words += usize::from(depth == 0 && is_plain(word, follows_time));
        follows_time = follows_time || prefix::is_time(word);
    }
    doubtful
}

/// Whether a word may be the first of a message.
fn is_plain(word: &str, follows_time: bool) -> bool {
    let is_zone = follows_time && (3..=4).contains(&word.len()) && word.ends_with('T');
    let is_of_header = is_zone || ["PHP", "npm"].contains(&word) || prefix::is_calendar_word(word);
    word.len() > 1 && !is_of_header && word.trim_end_matches([',', ':']).bytes().all(|byte| byte.is_ascii_alphabetic())
}

impl Candidate<'_> {
    fn level(&self) -> Option<Level> {
        match self.name.as_bytes() {
            [] | [b'0'..=b'9', ..] => None,
            [initial] => Level::of_initial(*initial).filter(|_| self.is_marked_initial()),
            // Python's and Node's "DeprecationWarning:".
            [b'A'..=b'Z', .., b'W', b'a', b'r', b'n', b'i', b'n', b'g'] if self.after.starts_with(':') => {
                (self.plain_words == 0).then_some(Level::Warning)
            }
            // Pi-hole's "DEBUG_QUERIES:".
            [b'D', b'E', b'B', b'U', b'G', b'_', ..] if self.after.starts_with(':') => Some(Level::Debug),
            _ => Level::of_word(self.name).filter(|level| self.is_marked_word(*level)),
        }
    }

    /// `[E]`, `<E>`, `[E 03:00:00 App]`, `E!`, `E/Tag:`, and a lone letter in a column beside the time.
    fn is_marked_initial(&self) -> bool {
        let Self { before, after, .. } = *self;
        let next_word = after.trim_start().split(' ').next().unwrap_or_default();
        let is_bracketed = before.strip_suffix(['[', '<']).is_some_and(|rest| !rest.ends_with(char::is_alphanumeric))
            && (after.starts_with([']', '>'])
                || after.starts_with(' ') && next_word.starts_with(|c: char| c.is_ascii_digit()));
        // "I cannot" has no column after it.
        let is_column =
            after.starts_with("  ") || !next_word.starts_with(char::is_lowercase) || next_word.ends_with(':');
        let is_beside_time = after.starts_with(' ') && (self.follows_time && is_column || prefix::is_time(next_word));
        let stands_alone = !self.is_in_brackets && (before.is_empty() || before.ends_with([' ', '\t']));
        let tag = next_word.strip_prefix('/').and_then(|rest| rest.split_once(['(', ':']));
        let leads_tag = after.starts_with('/') && tag.is_some_and(|(tag, _)| tag.len() > 1 && !tag.contains('/'));
        self.plain_words == 0
            && (is_bracketed || stands_alone && (after.starts_with("! ") || is_beside_time || leads_tag))
    }

    fn is_marked_word(&self, level: Level) -> bool {
        let Self { before, name, after, plain_words, .. } = *self;
        if let Some(key) = before.strip_suffix('=').or_else(|| before.strip_suffix("=\"")) {
            return super::structured::is_level_key(key.rsplit([' ', '\t', '[', ',']).next().unwrap_or_default());
        }
        let is_in_path = before.ends_with(['/', '\\'])
            || after.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        // "DEBUG=1" and "Log level: DEBUG".
        let is_setting = after.starts_with('=') || plain_words > 1 && before.ends_with("level: ");
        let is_in_capitals = !name.bytes().any(|byte| byte.is_ascii_lowercase());
        match (is_in_capitals, self.is_among(&ORDINARY_WORDS)) {
            _ if is_in_path || is_setting => false,
            (true, true) => {
                let is_set_off = self.has_colon() || after.trim_start().starts_with(['|', '[']);
                is_set_off && !self.is_in_brackets && plain_words <= 1
            }
            (true, false) => plain_words <= 2 || self.follows_time || self.is_fenced() || self.has_colon(),
            (false, true) => self.is_fenced() && self.follows_time && ["Note", "System"].contains(&name),
            (false, false) => self.is_fenced() || self.leads_message(level),
        }
    }

    /// `[warn]`, `|Warn|`, between tabs, and Apache's `[core:warn]`.
    fn is_fenced(&self) -> bool {
        let Self { before, after, .. } = *self;
        let follows_module = self.is_in_brackets && before.ends_with(':') && !before.ends_with("::");
        (follows_module || before.trim_end_matches(' ').ends_with(['[', '<', '|', '\t', '(']))
            && after.trim_start_matches(' ').starts_with([']', '>', '|', '\t', ')'])
    }

    /// "warning: " near the start, or a bare "info" as the first word. A bare "error" is left to the words of failure.
    fn leads_message(&self, level: Level) -> bool {
        let Self { before, after, plain_words, .. } = *self;
        let starts_word = before.is_empty() || before.ends_with([' ', '\t', ']']);
        let is_first = plain_words == 0 && !self.is_in_brackets;
        let is_bare = after.starts_with([' ', '\t'])
            && !self.is_among(&DOUBTFUL_WORDS)
            && (self.follows_time || ["", "npm "].contains(&before));
        starts_word
            && match level {
                Level::Error => self.has_colon() && plain_words <= 1 && failure::is_affirmed(before, after),
                Level::Warning if self.has_colon() => plain_words <= 2,
                _ => is_first && (self.has_colon() || is_bare),
            }
    }

    fn has_colon(&self) -> bool {
        self.after.starts_with(':') && !self.after.starts_with("::")
    }

    fn is_among(&self, words: &[&str]) -> bool {
        words.iter().any(|word| word.eq_ignore_ascii_case(self.name))
    }

    fn follows_failure(&self) -> bool {
        let message = self.before.rsplit([']', ')', '|']).next().unwrap_or_default();
        self.plain_words > 0 && failure::sounds_like_failure(message)
    }
}

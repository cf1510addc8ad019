//! Takes any number of lines, and keeps their patterns or the newest of them.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};

use super::entry::{Entry, on_one_line};
use super::folding::Patterns;
use super::joiner::{Arrival, Joiner};
use super::level::Level;

pub(crate) const SAME_FAILURE: SignedDuration = SignedDuration::from_secs(5);
pub(crate) const MOST_RAW_ENTRIES: usize = 1000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Wanted {
    pub contains: Option<String>,
    pub errors_only: bool,
    pub raw: bool,
}

pub(crate) struct Line<'a> {
    /// The container, unit or Loki stream, as the answer names it.
    pub source: &'a str,
    /// Tells apart the streams of one source, whose lines may interleave.
    pub stream: usize,
    pub time: Timestamp,
    pub text: &'a str,
    /// The level that the source keeps beside the text.
    pub level: Option<Level>,
}

#[derive(Default)]
pub(crate) struct Digest {
    pub wanted: Wanted,
    lower_case_text: Option<String>,
    joiners: BTreeMap<(String, usize), Joiner>,
    pub lines_read: usize,
    /// The next three count entries that hold the wanted text, whatever their level.
    pub entries: usize,
    pub errors: usize,
    pub warnings: usize,
    pub sources_with_errors: BTreeSet<String>,
    pub patterns: Patterns,
    /// With their sources, by time and then by arrival.
    pub newest: BTreeMap<(Timestamp, usize), (String, Entry)>,
}

impl Digest {
    pub(crate) fn new(wanted: Wanted) -> Self {
        Self { lower_case_text: wanted.contains.as_deref().map(str::to_lowercase), wanted, ..Self::default() }
    }

    /// The lines of each stream must come oldest first.
    pub(crate) fn push(&mut self, line: &Line) {
        self.lines_read += 1;
        let mut ended = Vec::new();
        let joiner = self.joiners.entry((line.source.to_owned(), line.stream)).or_default();
        for (index, text) in line.text.lines().enumerate() {
            let arrival = Arrival { time: line.time, text, level: line.level, is_same_record: index > 0 };
            joiner.push(arrival, self.lower_case_text.as_deref(), |entry| ended.push(entry));
        }
        for entry in ended {
            self.keep(line.source, entry);
        }
    }

    /// Takes in the last entry of each stream, which was waiting for more lines.
    pub(crate) fn finish(mut self) -> Self {
        for ((source, _), mut joiner) in std::mem::take(&mut self.joiners) {
            joiner.finish(|entry| self.keep(&source, entry));
        }
        self
    }

    fn keep(&mut self, source: &str, entry: Entry) {
        if !entry.is_wanted {
            return;
        }
        self.entries += 1;
        self.warnings += usize::from(entry.level == Level::Warning);
        if entry.level == Level::Error {
            self.errors += 1;
            if !self.sources_with_errors.contains(source) {
                self.sources_with_errors.insert(source.to_owned());
            }
        } else if self.wanted.errors_only {
            return;
        }
        if self.wanted.raw {
            self.newest.insert((entry.time, self.entries), (source.to_owned(), entry));
            if self.newest.len() > MOST_RAW_ENTRIES {
                self.newest.pop_first();
            }
        } else {
            self.patterns.add(source, &entry);
        }
    }
}

/// The last error among lines of the journal that come oldest first, masked, on one line of about `width` characters.
/// One that says little is followed by the error before it.
pub(crate) fn last_error<'a>(
    lines: impl IntoIterator<Item = (Timestamp, &'a str, Option<Level>)>,
    width: usize,
) -> Option<String> {
    let mut digest = Digest::new(Wanted { contains: None, errors_only: true, raw: true });
    for (time, text, level) in lines {
        digest.push(&Line { source: "", stream: 0, time, text, level: level.and_then(Level::if_chosen) });
    }
    let mut errors = digest
        .finish()
        .newest
        .into_values()
        .rev()
        .map(|(_, entry)| (entry.time, on_one_line(&entry.brief(width), width)));
    let (ended, last) = errors.next()?;
    let mut just_before = errors.take_while(|(time, _)| ended.duration_since(*time) <= SAME_FAILURE);
    let cause = says_little(&last).then(|| just_before.find(|(_, error)| !says_little(error))).flatten();
    Some(cause.map_or_else(|| last.clone(), |(_, cause)| format!("{last}; just before: {cause}")))
}

/// Such as `[ERROR] Aborting` or `FATAL exiting`, with which a program ends after it has given the cause, or
/// systemd's word that it has.
pub(crate) fn says_little(error: &str) -> bool {
    let is_word = |word: &&str| word.starts_with(char::is_alphabetic);
    let is_systemds =
        error.contains(": Failed with result '") || error.starts_with("Failed to start ") && !error.contains(':');
    is_systemds || error.split_whitespace().filter(is_word).count() <= 2
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    /// The lines come a millisecond apart.
    pub(in crate::model::logs) fn digest(wanted: Wanted, lines: impl IntoIterator<Item = String>) -> Digest {
        let mut digest = Digest::new(wanted);
        for (millisecond, text) in (0..).zip(lines) {
            let time = Timestamp::from_millisecond(millisecond).unwrap();
            digest.push(&Line { source: "app", stream: 0, time, text: &text, level: None });
        }
        digest.finish()
    }

    #[test]
    fn raw_keeps_the_newest_lines() {
        let digest = digest(Wanted { raw: true, ..Wanted::default() }, (0..1500).map(|n| format!("line {n}")));
        assert_eq!((digest.lines_read, digest.newest.len()), (1500, MOST_RAW_ENTRIES));
        assert_eq!(digest.newest.first_key_value().unwrap().1.1.whole(), "line 500");
    }

    #[test]
    fn a_search_ignores_case_and_cannot_see_secrets() {
        let found = |text: &str| {
            digest(Wanted { contains: Some(text.into()), ..Wanted::default() }, ["Login password=hunter2".into()])
                .entries
        };
        assert_eq!([found("LOGIN"), found("hunter")], [1, 0]);
    }
}

//! Folds similar entries into patterns, in bounded memory.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use jiff::Timestamp;

use super::entry::Entry;
use super::reading::Level;

/// Each level has its own room, so that chatter cannot crowd out an error, nor one source another.
const MOST_FAMILIES_OF_SOURCE: usize = 200;
const MOST_FAMILIES: usize = 2000;
/// Up to this many wordings of a family are different messages. More show that a word is a variable.
const MOST_WORDINGS: usize = 6;
const MOST_WORDS: usize = 60;
/// Stands for any word with a digit in it: a time, an id, an address, a size.
const VARIABLE: u64 = 0;

#[derive(Clone, Debug)]
pub(super) struct Pattern {
    pub source: String,
    pub level: Level,
    /// "2xx" or "404", for requests.
    pub http_status: Option<String>,
    pub count: usize,
    pub first: Timestamp,
    pub last: Timestamp,
    /// The latest entry.
    pub example: String,
}

impl Pattern {
    fn add(&mut self, newer: &Self) {
        self.count += 1;
        self.first = self.first.min(newer.first);
        if newer.last >= self.last {
            self.last = newer.last;
            self.example.clone_from(&newer.example);
        }
    }
}

/// Entries of the same length that share most of their words.
struct Family {
    words: Vec<u64>,
    all: Pattern,
    /// None once there were too many.
    wordings: Option<Vec<(Vec<u64>, Pattern)>>,
}

impl Family {
    fn takes(&self, words: &[u64], one: &Pattern) -> bool {
        if words.len() != self.words.len() || one.http_status != self.all.http_status {
            return false;
        }
        let fixed = || self.words.iter().zip(words).filter(|pair| *pair != (&VARIABLE, &VARIABLE));
        let (same, all) = (fixed().filter(|(ours, theirs)| ours == theirs).count(), fixed().count());
        let percent_needed = if one.level >= Level::Warning { 70 } else { 50 };
        same * 100 >= all * percent_needed
    }

    fn add(&mut self, words: Vec<u64>, one: Pattern) {
        self.all.add(&one);
        let Some(wordings) = &mut self.wordings else { return };
        if let Some((_, known)) = wordings.iter_mut().find(|(known, _)| *known == words) {
            known.add(&one);
        } else if wordings.len() < MOST_WORDINGS {
            wordings.push((words, one));
        } else {
            self.wordings = None;
        }
    }
}

#[derive(Default)]
pub(super) struct Patterns {
    families: BTreeMap<(Level, String), Vec<Family>>,
    families_of_level: BTreeMap<Level, usize>,
    /// Entries that fitted no pattern when there was no room for another.
    pub unfolded: usize,
}

impl Patterns {
    pub(super) fn add(&mut self, source: &str, entry: &Entry) {
        let is_trouble = entry.level >= Level::Warning;
        // Requests that went well differ in every word and say the same.
        let words = if entry.http_status.is_some() && !is_trouble { Vec::new() } else { words(&entry.signature()) };
        let status = |status| if status < 400 { format!("{}xx", status / 100) } else { format!("{status}") };
        let one = Pattern {
            source: source.to_owned(),
            level: entry.level,
            http_status: entry.http_status.map(status),
            count: 1,
            first: entry.time,
            last: entry.time,
            example: entry.brief(if is_trouble { 300 } else { 120 }),
        };
        let families = self.families.entry((entry.level, source.to_owned())).or_default();
        let of_level = self.families_of_level.entry(entry.level).or_default();
        if let Some(family) = families.iter_mut().find(|family| family.takes(&words, &one)) {
            family.add(words, one);
        } else if families.len() < MOST_FAMILIES_OF_SOURCE && *of_level < MOST_FAMILIES {
            *of_level += 1;
            families.push(Family { words: words.clone(), all: one.clone(), wordings: Some(vec![(words, one)]) });
        } else {
            self.unfolded += 1;
        }
    }

    /// Worst first, and within a level the rarest and then the latest.
    pub(super) fn ranked(self) -> Vec<Pattern> {
        let mut patterns = Vec::new();
        for family in self.families.into_values().flatten() {
            match family.wordings {
                Some(wordings) => patterns.extend(wordings.into_iter().map(|(_, pattern)| pattern)),
                None => patterns.push(family.all),
            }
        }
        patterns.sort_by_key(|pattern| (Reverse(pattern.level), pattern.count, Reverse(pattern.last)));
        patterns
    }
}

fn words(signature: &str) -> Vec<u64> {
    let mut words: Vec<u64> = signature
        .split(|c: char| c.is_whitespace() || "=,;\"'()[]{}?&/".contains(c))
        .filter(|word| !word.is_empty())
        .take(MOST_WORDS)
        .map(|word| {
            if word.bytes().any(|byte| byte.is_ascii_digit()) {
                return VARIABLE;
            }
            let mut hasher = DefaultHasher::new();
            word.hash(&mut hasher);
            hasher.finish()
        })
        .collect();
    // A list of numbers is one variable, however long.
    words.dedup_by(|a, b| *a == VARIABLE && *b == VARIABLE);
    words
}

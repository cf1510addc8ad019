//! Folds similar entries into patterns, in bounded memory.
//!
//! An entry joins a [`Family`] of entries that look alike, and within it the wording that has its very words. Each
//! wording keeps a tally of every value in it, and becomes a [`Pattern`].

mod family;
mod tally;
#[cfg(test)]
mod tests;
mod wording;
mod words;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::Timestamp;

use self::family::Family;
use self::wording::{Sample, Wording};
use super::entry::Entry;
use super::level::Level;

/// A wording or a value is rare if another is this many times as frequent.
const RARITY: usize = 10;

#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub source: String,
    pub level: Level,
    /// "2xx" or "404", for requests.
    pub http_status: Option<String>,
    pub count: usize,
    pub first: Timestamp,
    pub last: Timestamp,
    /// The latest entry.
    pub example: String,
    /// Its message, with `<*>` for what varies.
    pub template: String,
    /// The commonest values of what varies, with their counts.
    pub values: Option<String>,
    /// False if `values` only says how many different ones there are.
    pub has_counts: bool,
}

/// What the patterns of one level may yet hold. Each level has its own, so that chatter cannot crowd out an error.
struct Room {
    wordings: usize,
    values: usize,
}

impl Default for Room {
    fn default() -> Self {
        Self { wordings: 4000, values: 50_000 }
    }
}

/// Warnings and errors are told apart more finely, and described more fully.
struct Care {
    /// Keeps one source from crowding out another.
    families_of_source: usize,
    percent_alike: usize,
    parts_shown: usize,
    part_width: usize,
}

impl Care {
    fn of(level: Level) -> Self {
        if level.is_trouble() {
            Self { families_of_source: 1000, percent_alike: 70, parts_shown: 4, part_width: 160 }
        } else {
            Self { families_of_source: 200, percent_alike: 50, parts_shown: 3, part_width: 70 }
        }
    }
}

/// The families of one source and level.
#[derive(Default)]
struct OfSource {
    /// By HTTP status and number of words.
    families: BTreeMap<(Option<u16>, usize), Vec<Family>>,
    count: usize,
}

#[derive(Default)]
pub(crate) struct Patterns {
    levels: BTreeMap<Level, (Room, BTreeMap<String, OfSource>)>,
    /// Entries that fitted no pattern when there was no room for another.
    pub unfolded: usize,
    pub unfolded_errors: usize,
}

impl Patterns {
    pub(super) fn add(&mut self, source: &str, entry: &Entry) {
        if !self.fold(source, entry) {
            self.unfolded += 1;
            self.unfolded_errors += usize::from(entry.level == Level::Error);
        }
    }

    fn fold(&mut self, source: &str, entry: &Entry) -> bool {
        let care = Care::of(entry.level);
        let signature = entry.signature();
        let words = match entry.http_status {
            None => words::split(&signature),
            Some(_) if entry.level.is_trouble() => words::split_request(&signature),
            // Requests that went well differ in every word and say the same.
            Some(_) => Vec::new(),
        };
        let status = entry.http_status.map(|status| if status < 400 { status / 100 * 100 } else { status });
        let (room, sources) = self.levels.entry(entry.level).or_default();
        let held = sources.entry(source.to_owned()).or_default();
        let families = held.families.entry((status, words.len())).or_default();
        if let Some(family) = families.iter_mut().find(|family| family.takes(&words, care.percent_alike)) {
            return family.add(Sample { entry, signature, words }, room);
        }
        if held.count == care.families_of_source || room.wordings == 0 {
            return false;
        }
        held.count += 1;
        families.push_mut(Family::new(&words)).add(Sample { entry, signature, words }, room)
    }

    /// Worst first, and within a level the rarest and then the latest.
    pub(crate) fn ranked(self) -> Vec<Pattern> {
        let mut patterns = Vec::new();
        for (level, (mut room, sources)) in self.levels {
            for (source, held) in sources {
                for ((status, _), families) in held.families {
                    let wordings = families.into_iter().flat_map(|family| family.into_wordings(&mut room));
                    patterns.extend(wordings.map(|wording| Pattern::new(wording, &source, level, status)));
                }
            }
        }
        patterns.sort_by_key(|pattern| (Reverse(pattern.level), pattern.count, Reverse(pattern.last)));
        patterns
    }
}

impl Pattern {
    fn new(wording: Wording, source: &str, level: Level, status: Option<u16>) -> Self {
        let care = Care::of(level);
        let (values, has_counts) = wording.values(care.parts_shown, care.part_width);
        Self {
            source: source.to_owned(),
            level,
            http_status: status
                .map(|status| if status < 400 { format!("{}xx", status / 100) } else { status.to_string() }),
            count: wording.count,
            first: wording.first,
            last: wording.last,
            template: wording.template(),
            values,
            has_counts,
            example: wording.example,
        }
    }
}

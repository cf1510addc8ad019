//! Entries that have the same fixed words, and the values in which they differ.

use std::fmt::Write;

use jiff::Timestamp;

use super::tally::Tally;
use super::words::{self, Kind, VALUE, Word};
use crate::model::logs::entry::Entry;
use crate::model::logs::reading;

/// The lines of one message may have different keys.
const MOST_FIELDS: usize = 24;
const VALUES_OF_USUAL_WORDING: usize = 4;
const LONGEST_LABEL: usize = 30;

/// An entry on its way into a wording.
pub(super) struct Sample<'a> {
    pub entry: &'a Entry,
    pub signature: String,
    pub words: Vec<Word>,
}

pub(super) struct Wording {
    /// `VALUE` in each place that has a tally.
    pub hashes: Vec<u64>,
    /// How many wordings it counts as, since tallies take most of the memory.
    pub weight: usize,
    pub count: usize,
    pub first: Timestamp,
    pub last: Timestamp,
    /// Of the latest entry, as are the signature and its words.
    pub example: String,
    signature: String,
    words: Vec<Word>,
    by_place: Vec<(usize, Tally)>,
    by_field: Vec<(String, Tally)>,
}

impl Wording {
    pub(super) fn new(hashes: Vec<u64>, sample: &Sample) -> Self {
        let places = hashes.iter().zip(&sample.words).enumerate().filter(|(_, (hash, _))| **hash == VALUE);
        Self {
            weight: 1 + places.clone().count() / VALUES_OF_USUAL_WORDING,
            by_place: places.map(|(place, (_, word))| (place, Tally::new(word.kind))).collect(),
            hashes,
            count: 0,
            first: sample.entry.time,
            last: sample.entry.time,
            example: String::new(),
            signature: String::new(),
            words: Vec::new(),
            by_field: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, Sample { entry, signature, words }: Sample, room: &mut usize) {
        for (place, tally) in &mut self.by_place {
            let word = &words[*place];
            tally.kind = tally.kind.min(word.kind);
            tally.add(&signature[word.place.clone()], 1, room);
        }
        // Without a gist the whole line is the signature, and its values are counted above.
        if entry.gist.is_some() {
            let fields = reading::other_fields(&entry.head).unwrap_or_else(|| reading::request_fields(&entry.head));
            for (index, (key, value)) in fields.iter().enumerate() {
                let is_in_words = !words.is_empty() && value.starts_with('/') && signature.contains(value);
                if !is_in_words && !fields[..index].iter().any(|(earlier, _)| earlier == key) {
                    self.add_field(key, value, room);
                }
            }
        }
        self.count += 1;
        self.first = self.first.min(entry.time);
        if entry.time >= self.last {
            self.example = entry.brief(if entry.level.is_trouble() { 300 } else { 120 });
            (self.last, self.signature, self.words) = (entry.time, signature, words);
        }
    }

    fn add_field(&mut self, key: &str, value: &str, room: &mut usize) {
        if let Some((_, tally)) = self.by_field.iter_mut().find(|(known, _)| known == key) {
            tally.add(value, 1, room);
        } else if self.by_field.len() < MOST_FIELDS && key.len() <= LONGEST_LABEL {
            let kind = match words::kind_of(value) {
                Kind::Number if key.to_ascii_lowercase().ends_with("port") => Kind::Port,
                Kind::Word | Kind::Name if key.ends_with("_id") || key.ends_with("Id") => Kind::Number,
                Kind::Word => Kind::Name,
                kind => kind,
            };
            let mut tally = Tally::new(kind);
            tally.add(value, 1, room);
            self.by_field.push((key.to_owned(), tally));
        }
    }

    /// Turns the fixed word in this place into a value.
    pub(super) fn loosen(&mut self, place: usize, room: &mut usize) {
        if std::mem::replace(&mut self.hashes[place], VALUE) != VALUE {
            let mut tally = Tally::new(Kind::Word);
            tally.add(&self.signature[self.words[place].place.clone()], self.count, room);
            self.by_place.insert(self.by_place.partition_point(|(other, _)| *other < place), (place, tally));
        }
    }

    /// Takes in a wording with the same hashes.
    pub(super) fn merge(&mut self, other: Self, room: &mut usize) {
        for ((_, ours), (_, theirs)) in self.by_place.iter_mut().zip(other.by_place) {
            ours.merge(theirs, room);
        }
        for (key, theirs) in other.by_field {
            if let Some((_, ours)) = self.by_field.iter_mut().find(|(known, _)| *known == key) {
                ours.merge(theirs, room);
            } else if self.by_field.len() < MOST_FIELDS {
                self.by_field.push((key, theirs));
            }
        }
        self.count += other.count;
        self.first = self.first.min(other.first);
        if other.last >= self.last {
            (self.last, self.example, self.signature, self.words) =
                (other.last, other.example, other.signature, other.words);
        }
    }

    fn varying_places(&self) -> impl Iterator<Item = &(usize, Tally)> {
        self.by_place.iter().filter(|(_, tally)| tally.varies_in(self.count))
    }

    /// The signature, with `<*>` for each value that varies.
    pub(super) fn template(&self) -> String {
        let (mut template, mut end) = (String::new(), 0);
        for (place, _) in self.varying_places() {
            let place = &self.words[*place].place;
            let _ = write!(template, "{}<*>", &self.signature[end..place.start]);
            end = place.end;
        }
        template + &self.signature[end..]
    }

    /// Up to `most` varying parts, each after its key or the word before it: "for root ×30, ann ×1; from 192.0.2.1 ×31".
    /// The flag says whether any value is given with its count.
    pub(super) fn values(&self, most: usize, width: usize) -> (Option<String>, bool) {
        let label = |place: usize| {
            let before = place.checked_sub(1).filter(|before| self.hashes[*before] != VALUE);
            let word = before.map(|before| &self.signature[self.words[before].place.clone()]);
            word.filter(|word| word.len() <= LONGEST_LABEL).unwrap_or_default()
        };
        let in_text = self.varying_places().map(|(place, tally)| (label(*place), tally));
        let in_fields = self.by_field.iter().filter(|(_, tally)| tally.varies_in(self.count));
        let all = in_text.chain(in_fields.map(|(key, tally)| (key.as_str(), tally))).enumerate();
        let mut parts: Vec<_> = all
            .map(|(order, (label, tally))| Part { order, label, tally, values: tally.describe(width) })
            .filter(|part| part.values.is_some() || part.tally.kind != Kind::Port)
            .collect();
        parts.sort_by_key(|part| (part.values.is_none(), part.tally.kind));
        // Some loggers give one fact under two keys.
        parts.dedup_by(|a, b| a.values == b.values && (a.values.is_some() || a.label == b.label));
        parts.truncate(most);
        parts.sort_by_key(|part| part.order);
        let has_counts = parts.iter().any(|part| part.values.is_some());
        let show = |Part { label, tally, values, .. }| {
            format!("{label} {}", values.unwrap_or_else(|| tally.variety())).trim_start().to_owned()
        };
        ((!parts.is_empty()).then(|| parts.into_iter().map(show).collect::<Vec<_>>().join("; ")), has_counts)
    }
}

/// One varying part of a wording.
struct Part<'a> {
    order: usize,
    label: &'a str,
    tally: &'a Tally,
    values: Option<String>,
}

//! Everyday words and the legal ones that stand for them. `data/legal-words.toml` describes its own format.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;

use crate::model::data_file::DataFile;
use crate::model::law_names::KnownLaw;
use crate::model::words::{is_stop_word, scan_words};

pub(super) static GLOSSARY: DataFile<Glossary> =
    DataFile::new("legal-words.toml", include_str!("../../../../data/legal-words.toml"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Glossary {
    pub(super) asking: WordSet,
    pub(super) light: WordSet,
    pub(super) not_verbs: WordSet,
    pub(super) subjects: Vec<Subject>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Subject {
    /// The likeliest first. None for the words of any subject.
    laws: Vec<String>,
    pub(super) signs: Cues,
    pub(super) words: BTreeMap<Cues, Phrases>,
    pub(super) topics: BTreeMap<Phrases, Phrase>,
}

impl Subject {
    pub(super) fn laws(&self) -> impl Iterator<Item = &'static KnownLaw> {
        self.laws.iter().filter_map(|name| KnownLaw::all().iter().find(|law| law.names.contains(&name.as_str())))
    }

    pub(super) fn is_general(&self) -> bool {
        self.laws.is_empty()
    }

    /// A law shares the subjects of the one that replaced it.
    pub(super) fn is_of(&self, law_id: &str) -> bool {
        self.laws()
            .flat_map(|law| std::iter::successors(Some(law), |law| law.predecessor()))
            .any(|law| law.id == law_id)
    }
}

/// Folded words, without articles and prepositions.
#[derive(Clone, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(from = "String")]
pub(super) struct Phrase(pub(super) Vec<String>);

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(from = "String")]
pub(super) struct Phrases(pub(super) Vec<Phrase>);

/// Ways to say one thing. Each is some words in any order, and each of those is a choice of several.
#[derive(Default, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(from = "String")]
pub(super) struct Cues(pub(super) Vec<Vec<Phrase>>);

#[derive(Deserialize)]
#[serde(from = "String")]
pub(super) struct WordSet(HashSet<String>);

impl Phrase {
    pub(super) fn of(text: &str) -> Self {
        let mut words = Vec::new();
        scan_words(text, |word, _| words.extend((!is_stop_word(word)).then(|| word.to_owned())));
        Self(words)
    }
}

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        Self::of(&text)
    }
}

impl From<String> for Phrases {
    fn from(text: String) -> Self {
        Self(text.split(',').map(Phrase::of).collect())
    }
}

impl From<String> for Cues {
    fn from(text: String) -> Self {
        let cue = |cue: &str| cue.split(' ').map(Phrase::of).filter(|choice| !choice.0.is_empty()).collect();
        Self(text.split(',').map(cue).collect())
    }
}

impl From<String> for WordSet {
    fn from(text: String) -> Self {
        Self(Phrase::of(&text).0.into_iter().collect())
    }
}

impl WordSet {
    pub(super) fn has(&self, word: &str) -> bool {
        self.0.contains(word)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_law_is_well_known_and_no_entry_is_empty() {
        for subject in &GLOSSARY.load().unwrap().subjects {
            assert_eq!(subject.laws().count(), subject.laws.len(), "{:?}", subject.laws);
            assert!(subject.words.keys().chain([&subject.signs]).all(|cues| cues.0.iter().all(|cue| !cue.is_empty())));
            for phrases in subject.words.values().chain(subject.topics.keys()) {
                assert!(phrases.0.iter().all(|phrase| !phrase.0.is_empty()), "{:?}", phrases.0);
            }
        }
    }
}

//! A question as it was typed, and what the glossary knows of its words.

use mcp_common::{Error, Result};

use super::glossary::{Cues, Glossary, Phrase, Phrases, Subject};
use crate::model::stem::Word;
use crate::model::words::{is_number, is_stop_word, same_word, scan_words};

const MOST_WORDS: usize = 64;
/// How many other words may lie among those of one cue.
const CUE_REACH: usize = 6;
/// What a word says of a topic when it is only in the topic's name, or only a synonym of one of its words.
const IN_NAME: f64 = 0.5;
const BY_SYNONYM: f64 = 0.6;
/// A word that many topics have says less of each: this is the power of their number that it is divided by.
const SHARING: f64 = 0.3;

/// Some of a wording's words, a bit for each.
pub(super) type WordMask = u64;

/// The question, or one of the caller's other ways to put it.
pub(super) struct Wording {
    pub(super) words: Vec<Typed>,
    pub(super) glossary: &'static Glossary,
}

pub(super) struct Typed {
    pub(super) shown: String,
    pub(super) word: Word,
    pub(super) role: Role,
    may_be_a_verb: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// "Cuánto", "puedo": never searched for, though it may complete a cue.
    Asking,
    /// A number or a unit, which is mostly a circumstance of the case.
    Light,
    Telling,
}

/// An entry of the glossary whose everyday side is in the wording.
pub(super) struct Sense {
    pub(super) subject: &'static Subject,
    pub(super) words: WordMask,
    pub(super) phrases: &'static Phrases,
}

/// A matter that laws have an article on, and how strongly the wording points to it.
pub(super) struct Topic {
    pub(super) subject: &'static Subject,
    pub(super) words: WordMask,
    pub(super) names: &'static Phrases,
    pub(super) strength: f64,
}

impl Typed {
    fn says(&self, listed: &str) -> bool {
        same_word(&self.word.text, listed)
            || self.may_be_a_verb && (self.word.is_form_of(listed) || self.word.is_of_the_family_of(listed))
    }

    fn is_in(&self, listed: &Phrase) -> bool {
        let initial = self.word.text.as_bytes().first();
        listed.0.iter().any(|word| word.as_bytes().first() == initial && self.says(word))
    }
}

impl Wording {
    pub(super) fn parse(argument: &str, text: &str, glossary: &'static Glossary) -> Result<Self> {
        let mut words = Vec::new();
        scan_words(text, |word, place| {
            let role = match word {
                _ if is_stop_word(word) || words.len() > MOST_WORDS => return,
                _ if glossary.asking.has(word) => Role::Asking,
                _ if glossary.light.has(word) || is_number(word) => Role::Light,
                _ => Role::Telling,
            };
            let may_be_a_verb = role != Role::Asking && !glossary.not_verbs.has(word);
            words.push(Typed { shown: text[place].to_owned(), word: Word::new(word), role, may_be_a_verb });
        });
        if words.is_empty() || words.len() > MOST_WORDS {
            return Err(Error::caller(format!(
                "`{argument}` needs 1 to {MOST_WORDS} words besides articles and prepositions, such as \"pagas extra\"."
            )));
        }
        // With nothing else to go on, "ley" or "durante" is the subject after all.
        if words.iter().all(|typed| typed.role == Role::Asking) {
            for typed in &mut words {
                typed.role = Role::Light;
            }
        }
        Ok(Self { words, glossary })
    }

    /// The words that an article must deal with to answer it.
    pub(super) fn key_words(&self) -> WordMask {
        let with = |role| self.words.iter().enumerate().filter(|it| it.1.role == role).map(|it| 1 << it.0).sum();
        Some(with(Role::Telling)).filter(|mask| *mask != 0).unwrap_or_else(|| with(Role::Light))
    }

    pub(super) fn shown(&self, mask: WordMask) -> Vec<&str> {
        let mut shown = Vec::new();
        for (at, typed) in self.words.iter().enumerate() {
            if mask & 1 << at != 0 && !shown.contains(&typed.shown.as_str()) {
                shown.push(typed.shown.as_str());
            }
        }
        shown
    }

    /// The words that make up each of the cues that are there.
    pub(super) fn find(&self, cues: &Cues) -> Vec<WordMask> {
        let find = |cue: &Vec<Phrase>| {
            let mut mask: WordMask = 0;
            for choice in cue {
                let is_it = |&at: &usize| mask & 1 << at == 0 && self.words[at].is_in(choice);
                mask |= 1 << (0..self.words.len()).find(is_it)?;
            }
            let span = (mask.checked_ilog2()? - mask.trailing_zeros()) as usize;
            (span <= cue.len() + CUE_REACH).then_some(mask)
        };
        let mut found: Vec<_> = cues.0.iter().filter_map(find).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    pub(super) fn senses(&self) -> Vec<Sense> {
        let mut senses = Vec::new();
        for subject in &self.glossary.subjects {
            for (cues, phrases) in &subject.words {
                senses.extend(self.find(cues).into_iter().map(|words| Sense { subject, words, phrases }));
            }
        }
        senses
    }

    /// The topics of those subjects that it touches, strongest first.
    pub(super) fn topics(&self, subjects: &[&'static Subject], senses: &[Sense]) -> Vec<Topic> {
        let listed: Vec<_> = subjects.iter().flat_map(|&it| it.topics.iter().map(move |topic| (it, topic))).collect();
        let mut topics: Vec<_> =
            listed.iter().map(|&(subject, (names, _))| Topic { subject, words: 0, names, strength: 0.0 }).collect();
        let is_wanted = |sense: &&Sense| {
            sense.subject.is_general() || subjects.iter().any(|subject| std::ptr::eq(*subject, sense.subject))
        };
        for (at, typed) in self.words.iter().enumerate() {
            if self.words[..at].iter().any(|before| before.word.text == typed.word.text) {
                continue;
            }
            let own_senses = senses.iter().filter(is_wanted).filter(|sense| sense.words == 1 << at);
            let synonyms: Vec<_> = own_senses.flat_map(|sense| &sense.phrases.0).filter_map(as_one_word).collect();
            let fit = |names: &Phrases, words: &Phrase| match () {
                () if typed.is_in(words) => 1.0,
                () if names.0.iter().any(|name| typed.is_in(name)) => IN_NAME,
                () if synonyms.iter().any(|synonym| synonym.is_in(words)) => BY_SYNONYM,
                () => 0.0,
            };
            let fits: Vec<f64> = listed.iter().map(|(_, (names, words))| fit(names, words)).collect();
            let worth = fits.iter().sum::<f64>().max(1.0).powf(-SHARING) * typed.role.weight();
            for (topic, fit) in topics.iter_mut().zip(fits).filter(|(_, fit)| *fit > 0.0) {
                topic.strength += fit * worth;
                topic.words |= WordMask::from(typed.role != Role::Asking) << at;
            }
        }
        topics.retain(|topic| topic.words != 0);
        topics.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        topics
    }
}

impl Role {
    fn weight(self) -> f64 {
        if self == Self::Telling { 1.0 } else { 0.6 }
    }
}

fn as_one_word(phrase: &Phrase) -> Option<Typed> {
    let [word] = &phrase.0[..] else { return None };
    Some(Typed { shown: String::new(), word: Word::new(word), role: Role::Telling, may_be_a_verb: true })
}

#[cfg(test)]
mod tests {
    use super::super::glossary::GLOSSARY;
    use super::*;

    fn parse(text: &str) -> Result<Wording> {
        Wording::parse("query", text, GLOSSARY.load().unwrap())
    }

    #[test]
    fn question_words_and_numbers_are_not_the_subject() {
        let wording = parse("¿Cuántos días de VACACIONES tengo en 2026?").unwrap();
        assert_eq!(wording.shown(wording.key_words()), ["VACACIONES"]);
    }

    #[test]
    fn a_verb_is_known_in_any_form_and_a_noun_is_not_taken_for_one() {
        let cues = Cues::from("casar, devolver fianza/depósito".to_owned());
        for (text, found) in [("me casé", 1), ("mi casa", 0), ("el deposito no me lo devuelven", 1), ("devolver", 0)] {
            assert_eq!(parse(text).unwrap().find(&cues).len(), found, "{text}");
        }
    }

    #[test]
    fn a_query_of_no_words_or_too_many_is_refused() {
        for query in ["de la", "¿?", &"x ".repeat(65)] {
            assert!(parse(query).is_err_and(|error| error.to_string().contains("1 to 64 words")));
        }
        assert!(parse(&"x ".repeat(64)).is_ok());
    }
}

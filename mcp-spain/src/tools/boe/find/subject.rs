//! The subject that is searched for, and where a text mentions it.

use std::ops::Range;

use mcp_common::{Error, Result};

use crate::model::stem::family_prefix;
use crate::model::words::{is_stop_word, same_word, scan_words, spelt_out};

pub(super) const MOST_TERMS: usize = 16;
/// The words of a question that say nothing of its subject.
const ASKING_WORDS: &str = "and or o u como cual cuales cuando cuanta cuantas cuanto cuantos donde es hay le me mi mis puedo quien son su sus tengo";

pub(super) struct Subject {
    pub(super) terms: Vec<Term>,
    /// For each first letter, the terms that a word with it may match: most words are dismissed by this alone.
    by_initial: [u16; 128],
}

pub(super) struct Term {
    /// As it was typed.
    pub(super) shown: String,
    word: String,
    stem: Option<String>,
    /// The abbreviation that this word is part of.
    short: Option<String>,
}

/// A word of a text that matches a term.
pub(super) struct Mention {
    pub(super) term: usize,
    /// The word itself or its plural, and not a relative such as "vacacional" for "vacaciones".
    pub(super) is_exact: bool,
    /// How many words come before it.
    pub(super) position: usize,
    pub(super) place: Range<usize>,
}

impl Subject {
    pub(super) fn parse(query: &str) -> Result<Self> {
        let mut terms: Vec<Term> = Vec::new();
        let mut add = |text: &str, short: Option<&str>| {
            scan_words(text, |word, place| {
                let is_empty = is_stop_word(word) || ASKING_WORDS.split(' ').any(|asking| asking == word);
                if !is_empty && !terms.iter().any(|term| same_word(&term.word, word)) {
                    let (shown, short) = (text[place].to_owned(), short.map(str::to_owned));
                    terms.push(Term {
                        shown,
                        word: word.to_owned(),
                        stem: family_prefix(word).map(str::to_owned),
                        short,
                    });
                }
            });
        };
        scan_words(query, |word, place| match spelt_out(word) {
            Some(long) => add(long, Some(word)),
            None => add(&query[place], None),
        });
        if terms.is_empty() || terms.len() > MOST_TERMS {
            return Err(Error::caller(format!(
                "`query` needs 1 to {MOST_TERMS} words besides articles and prepositions, such as \"despido improcedente\"."
            )));
        }
        let mut by_initial = [0; 128];
        for (index, term) in terms.iter().enumerate() {
            for word in term.short.iter().chain([&term.word]) {
                by_initial[initial(word)] |= 1 << index;
            }
        }
        Ok(Self { terms, by_initial })
    }

    /// Shows `visit` every mention in `text`, and returns its number of words.
    pub(super) fn scan(&self, text: &str, mut visit: impl FnMut(Mention)) -> usize {
        let mut position = 0;
        scan_words(text, |word, place| {
            let mut candidates = self.by_initial[initial(word)];
            while candidates != 0 {
                let index = candidates.trailing_zeros() as usize;
                candidates &= candidates - 1;
                let term = &self.terms[index];
                let is_exact = same_word(&term.word, word) || term.short.as_deref() == Some(word);
                if is_exact || term.stem.as_ref().is_some_and(|stem| word.starts_with(stem)) {
                    visit(Mention { term: index, is_exact, position, place: place.clone() });
                }
            }
            position += 1;
        });
        position
    }
}

fn initial(word: &str) -> usize {
    word.bytes().next().map_or(0, |byte| usize::from(byte & 0x7f))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(query: &str, text: &str) -> Vec<(String, bool)> {
        let mut found = Vec::new();
        Subject::parse(query).unwrap().scan(text, |it| found.push((text[it.place].to_owned(), it.is_exact)));
        found.dedup();
        found
    }

    #[test]
    fn case_accents_and_plurals_do_not_matter() {
        for query in ["vacación", "VACACIONES", "¿cuántas vacaciones tengo?"] {
            let expected = [("Vacaciones".to_owned(), true), ("vacacional".to_owned(), false)];
            assert_eq!(found(query, "Vacaciones, vacante o período vacacional"), expected, "{query}");
        }
    }

    #[test]
    fn an_abbreviation_is_found_short_or_spelt_out() {
        let words: Vec<_> = found("smi", "El SMI o salario mínimo").into_iter().map(|it| it.0).collect();
        assert_eq!(words, ["SMI", "salario", "mínimo"]);
    }

    #[test]
    fn a_query_of_no_words_or_too_many_is_refused() {
        let many = (1..=17).map(|number| number.to_string()).collect::<Vec<_>>().join(" ");
        for query in ["de la", "¿?", &many] {
            assert!(Subject::parse(query).is_err_and(|error| error.to_string().contains("1 to 16 words")));
        }
    }
}

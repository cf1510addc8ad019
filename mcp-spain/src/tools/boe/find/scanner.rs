//! Finds where a text mentions the terms, in one pass that stems each distinct word at most once.

use std::collections::HashMap;
use std::ops::Range;

use super::terms::Term;
use crate::model::stem::{Kinship, Word};
use crate::model::words::{is_stop_word, scan_words};

/// How many other words may lie among those of a phrase, which may come in any order.
const GAPS: usize = 2;
const STARTS: usize = 1 << 15;

pub(super) struct Mention {
    pub(super) term: usize,
    /// 1 for the very words, and less for their relatives.
    pub(super) quality: f64,
    /// Among the text's words, without articles and prepositions.
    pub(super) positions: Range<usize>,
    /// In bytes.
    pub(super) start: usize,
}

#[derive(Clone, Copy, Default)]
struct Sighting {
    /// 0 for never.
    position: usize,
    quality: f64,
    start: usize,
}

pub(super) struct Scanner {
    /// The distinct words of all the terms, each with the terms that have it.
    words: Vec<(Word, Vec<usize>)>,
    words_of_term: Vec<Vec<usize>>,
    /// Whether any of them begins with these three letters: most of a text's words are dismissed by this alone.
    starts: Vec<bool>,
    relatives: HashMap<String, Vec<(usize, f64)>>,
    last_seen: Vec<Sighting>,
    /// For each term, where its last mention ended.
    used_until: Vec<usize>,
    /// Runs on from text to text, so that nothing needs clearing.
    position: usize,
}

impl Scanner {
    pub(super) fn new(terms: &[Term]) -> Self {
        let (mut words, mut starts) = (Vec::<(Word, Vec<usize>)>::new(), vec![false; STARTS]);
        let mut index_of = |text: &String, term: usize| {
            let at = words.iter().position(|(word, _)| word.text == *text).unwrap_or_else(|| {
                starts[start_of(text)] = true;
                words.push((Word::new(text), Vec::new()));
                words.len() - 1
            });
            words[at].1.push(term);
            at
        };
        let of_term = |(at, term): (usize, &Term)| term.phrase.0.iter().map(|text| index_of(text, at)).collect();
        let words_of_term = terms.iter().enumerate().map(of_term).collect();
        let (last_seen, used_until) = (vec![Sighting::default(); words.len()], vec![0; terms.len()]);
        Self { words, words_of_term, starts, relatives: HashMap::new(), last_seen, used_until, position: 0 }
    }

    /// Shows `visit` every mention in `text`, and returns its number of words.
    pub(super) fn scan(&mut self, text: &str, mut visit: impl FnMut(Mention)) -> usize {
        let before = self.position;
        scan_words(text, |word, place| {
            if is_stop_word(word) {
                return;
            }
            self.position += 1;
            if !self.starts[start_of(word)] {
                return;
            }
            let position = self.position;
            let relatives = match self.relatives.get(word) {
                Some(known) => known,
                None => self.relatives.entry(word.to_owned()).or_insert(relatives_of(&self.words, word)),
            };
            for &(index, quality) in relatives {
                self.last_seen[index] = Sighting { position, quality, start: place.start };
                for &term in &self.words[index].1 {
                    let length = self.words_of_term[term].len();
                    let seen = self.words_of_term[term].iter().map(|&word| self.last_seen[word]);
                    let first = seen.clone().min_by_key(|it| it.position).unwrap_or_default();
                    if first.position > before.max(self.used_until[term]) && position - first.position < length + GAPS {
                        self.used_until[term] = position;
                        let quality = seen.map(|it| it.quality).sum::<f64>() / length as f64;
                        let positions = first.position - before - 1..position - before;
                        visit(Mention { term, quality, positions, start: first.start });
                    }
                }
            }
        });
        self.position - before
    }
}

fn relatives_of(words: &[(Word, Vec<usize>)], other: &str) -> Vec<(usize, f64)> {
    let quality = |kinship| match kinship {
        Kinship::SameWord => 1.0,
        Kinship::SameStem => 0.7,
        Kinship::Distant => 0.4,
    };
    words.iter().enumerate().filter_map(|(at, (word, _))| Some((at, quality(word.kinship(other)?)))).collect()
}

fn start_of(word: &str) -> usize {
    word.bytes().take(3).fold(0, |start, byte| start << 5 | usize::from(byte & 31))
}

#[cfg(test)]
mod tests {
    use super::super::glossary::Phrase;
    use super::*;

    fn qualities(phrase: &str, texts: &[&str]) -> Vec<f64> {
        let mut scanner = Scanner::new(&[Term { phrase: Phrase::of(phrase), weight: 1.0, idea: 0, is_topic: false }]);
        let mut found = Vec::new();
        for text in texts {
            scanner.scan(text, |mention| found.push(mention.quality));
        }
        found
    }

    #[test]
    fn case_accents_and_plurals_do_not_matter() {
        assert_eq!(qualities("vacación", &["VACACIONES, vacante o período vacacional"]), [1.0, 0.4]);
    }

    #[test]
    fn a_phrase_is_its_words_close_together_in_one_text() {
        let texts = ["la renta anual actualizada", "renta", "actualización", "renta uno dos tres actualización"];
        assert_eq!(qualities("actualización de la renta", &texts), [0.85]);
    }
}

//! Two wordings of one paragraph, compared word by word.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::model::words::{is_number, is_stop_word, words};

/// Unchanged words kept on each side of a change.
const CONTEXT_WORDS: usize = 10;
/// An unchanged stretch is shortened only if that saves this many words.
const WORTH_SKIPPING: usize = 8;

/// A paragraph as a sequence of what stayed and what was replaced.
#[derive(Debug, Default)]
pub(super) struct Redline(Vec<Piece>);

#[derive(Debug)]
enum Piece {
    Same(String),
    Edit { old: String, new: String },
}

impl Redline {
    pub(super) fn of_text(old: &str, new: &str) -> Self {
        let (old, new) = (tokens(old), tokens(new));
        let (mut pieces, mut at) = (Vec::new(), 0);
        for (removed, added) in edits(&old, &new) {
            pieces.push(Piece::Same(old[at..removed.start].concat()));
            at = removed.end;
            pieces.push(Piece::Edit { old: old[removed].concat(), new: new[added].concat() });
        }
        pieces.push(Piece::Same(old[at..].concat()));
        Self(pieces)
    }

    /// Cell by cell, so that a figure is never matched with one in another column.
    pub(super) fn of_row(old: &str, new: &str) -> Self {
        if old.split(" |").count() != new.split(" |").count() {
            return Self(vec![Piece::Edit { old: old.to_owned(), new: new.to_owned() }]);
        }
        let cells = old.split_inclusive(" |").zip(new.split_inclusive(" |"));
        Self(cells.flat_map(|(old, new)| Self::of_text(old, new).0).collect())
    }

    /// "durante [-16 semanas-]{+diecinueve semanas+}", with "[…]" for long unchanged stretches.
    pub(super) fn marked(&self) -> String {
        let mut marked = String::new();
        for (index, piece) in self.0.iter().enumerate() {
            match piece {
                Piece::Same(text) => marked.push_str(&shortened(text, index + 1 == self.0.len())),
                Piece::Edit { old, new } => {
                    if old.starts_with(' ') || new.starts_with(' ') {
                        marked.push(' ');
                    }
                    for (open, text, close) in [("[-", old, "-]"), ("{+", new, "+}")] {
                        if !text.is_empty() {
                            marked.extend([open, text.trim_start(), close]);
                        }
                    }
                }
            }
        }
        marked
    }

    /// Each figure that gave way to another, with its unit: ("16 semanas", "diecinueve semanas").
    pub(super) fn figures(&self) -> impl Iterator<Item = (String, String)> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Edit { old, new } => leading_figure(old).zip(leading_figure(new)).filter(|(old, new)| old != new),
            Piece::Same(_) => None,
        })
    }
}

/// Words and punctuation marks, each with the space before it. "1.250,50" and "Decreto-ley" are one word.
fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let start = rest.len() - rest.trim_start().len();
        let chunk = rest[start..].split(' ').next().unwrap_or_default();
        let length = match chunk.chars().next() {
            Some(first) if !first.is_alphanumeric() => first.len_utf8(),
            _ => chunk.trim_end_matches(|c: char| !c.is_alphanumeric()).len(),
        };
        let (token, tail) = rest.split_at(start + length);
        tokens.push(token);
        rest = tail;
    }
    tokens
}

/// The tokens that were removed, and those that took their place.
type Edit = (Range<usize>, Range<usize>);

/// Only words that mean something are aligned: matching every "de la" would shred a rewritten sentence.
fn edits(old: &[&str], new: &[&str]) -> Vec<Edit> {
    let [(old_places, old_words), (new_places, new_words)] = [old, new].map(|tokens| {
        let anchors = tokens.iter().copied().enumerate().filter(|(_, token)| !is_glue(token));
        anchors.unzip::<_, _, Vec<usize>, Vec<&str>>()
    });
    let operations = capture_diff_slices(Algorithm::Myers, &old_words, &new_words);
    let equal = operations.iter().filter(|operation| operation.tag() == DiffTag::Equal);
    let anchors = equal.flat_map(|it| it.old_range().zip(it.new_range())).map(|(a, b)| (old_places[a], new_places[b]));
    let (mut edits, mut old_at, mut new_at) = (Vec::new(), 0, 0);
    for (old_end, new_end) in anchors.chain([(old.len(), new.len())]) {
        let (removed, added) = (&old[old_at..old_end], &new[new_at..new_end]);
        let head = removed.iter().zip(added).take_while(|(a, b)| a == b).count();
        let tail = removed[head..].iter().rev().zip(added[head..].iter().rev()).take_while(|(a, b)| a == b).count();
        if removed != added {
            edits.push((old_at + head..old_end - tail, new_at + head..new_end - tail));
        }
        (old_at, new_at) = (old_end + 1, new_end + 1);
    }
    widen_figures(&mut edits, old, new);
    edits.dedup_by(|next, last| {
        let touches = last.0.end == next.0.start;
        if touches {
            (last.0.end, last.1.end) = (next.0.end, next.1.end);
        }
        touches
    });
    edits
}

/// A figure is replaced whole, with its unit.
fn widen_figures(edits: &mut [Edit], old: &[&str], new: &[&str]) {
    for index in 0..edits.len() {
        let floor = index.checked_sub(1).map_or(0, |before| edits[before].0.end);
        let ceiling = edits.get(index + 1).map_or(old.len(), |after| after.0.start);
        let (removed, added) = &mut edits[index];
        if !old[removed.clone()].iter().chain(&new[added.clone()]).any(|token| is_figure(token)) {
            continue;
        }
        let before = &old[floor..removed.start];
        let mut back = before.iter().rev().take_while(|token| is_figure(token) || **token == " y").count();
        back -= usize::from(back > 0 && before[before.len() - back] == " y");
        (removed.start, added.start) = (removed.start - back, added.start - back);
        let ends_in_figure = |tokens: &[&str]| tokens.last().is_some_and(|token| is_figure(token));
        if ends_in_figure(&old[removed.clone()]) && ends_in_figure(&new[added.clone()]) {
            let on = figure_length(&old[removed.end - 1..ceiling]) - 1;
            (removed.end, added.end) = (removed.end + on, added.end + on);
        }
    }
}

fn is_glue(token: &str) -> bool {
    words(token).iter().all(|word| is_stop_word(word))
}

fn is_figure(token: &str) -> bool {
    words(token).first().is_some_and(|word| is_number(word))
}

/// How many tokens the figure at the start takes, with its unit: "treinta y dos semanas", "21 por ciento".
fn figure_length(tokens: &[&str]) -> usize {
    let is_part = |at: usize| {
        let joins = at > 0 && [" y", " por"].contains(&tokens[at]);
        let is_rank = at > 0 && [" primeros", " primeras", " últimos", " últimas"].contains(&tokens[at]);
        is_rank || tokens.get(at + usize::from(joins)).is_some_and(|token| is_figure(token))
    };
    let length = (0..tokens.len()).take_while(|&at| is_part(at)).count();
    let is_unit = |token: &&str| *token == " %" || words(token).first().is_some_and(|word| !is_stop_word(word));
    length + usize::from(length > 0 && tokens.get(length).is_some_and(is_unit))
}

fn leading_figure(text: &str) -> Option<String> {
    let tokens = tokens(text);
    let length = figure_length(&tokens);
    // With no unit it is mostly the number of a section or a law, or a cell that means nothing alone.
    let has_unit = length > 1 && (!is_figure(tokens[length - 1]) || tokens[length - 2] == " por");
    has_unit.then(|| tokens[..length].concat().trim().to_owned())
}

/// The start of a paragraph is always kept, since that is how a reader finds it.
fn shortened(text: &str, is_last: bool) -> String {
    let words: Vec<&str> = text.split(' ').collect();
    let tail = if is_last { 0 } else { CONTEXT_WORDS };
    if words.len() < CONTEXT_WORDS + WORTH_SKIPPING + tail {
        return text.to_owned();
    }
    [&words[..CONTEXT_WORDS], &["[…]"], &words[words.len() - tail..]].concat().join(" ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn marked(old: &str, new: &str) -> String {
        Redline::of_text(old, new).marked()
    }

    #[test]
    fn only_the_words_that_differ_are_marked() {
        assert_eq!(marked("El dueño avisará.", "El casero avisará."), "El [-dueño-]{+casero+} avisará.");
        assert_eq!(marked("Avisará.", "Avisará por escrito."), "Avisará {+por escrito+}.");
        assert_eq!(marked("No podrá nunca ceder.", "No podrá ceder."), "No podrá [-nunca-] ceder.");
    }

    #[test]
    fn edits_parted_by_a_preposition_are_one() {
        assert_eq!(
            marked("El dueño de fincas paga", "El titular de locales paga"),
            "El [-dueño de fincas-]{+titular de locales+} paga"
        );
    }

    #[test]
    fn a_figure_is_replaced_whole_with_its_unit() {
        for (old, new) in [
            ("16 semanas", "diecinueve semanas"),
            ("treinta y dos días", "treinta y cinco días"),
            ("treinta días", "treinta y cinco días"),
            ("dos mil euros", "tres mil euros"),
            ("1.250,50 euros", "1.250,75 euros"),
            ("tres primeros años", "cinco primeros años"),
            ("18 por ciento", "21 por ciento"),
        ] {
            let redline = Redline::of_text(&format!("Son {old} al año."), &format!("Son {new} al año."));
            assert_eq!(redline.marked(), format!("Son [-{old}-]{{+{new}+}} al año."));
            assert!(redline.figures().eq([(old.to_owned(), new.to_owned())]));
        }
    }

    #[test]
    fn a_small_word_is_a_change_too() {
        assert_eq!(
            marked("Paga el dueño y el socio.", "Paga al dueño o el socio"),
            "Paga [-el-]{+al+} dueño [-y-]{+o+} el socio[-.-]"
        );
    }

    #[test]
    fn a_figure_stays_in_its_column() {
        assert_eq!(
            Redline::of_row("| 10 | 20 | 5 |", "| 20 | 30 | 5 |").marked(),
            "| [-10-]{+20+} | [-20-]{+30+} | 5 |"
        );
    }

    #[test]
    fn long_unchanged_stretches_are_shortened() {
        let filler = "bla ".repeat(40);
        let text = marked(&format!("Uno {filler}sí {filler}fin."), &format!("Uno {filler}no {filler}fin."));
        assert!(text.starts_with("Uno bla") && text.contains("bla [-sí-]{+no+} bla"), "{text}");
        assert_eq!((text.matches("[…]").count(), text.matches("bla").count()), (2, 28));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_pieces_spell_both_wordings(texts in prop::array::uniform2("((dos|y|de|por|año|7|«ñ»|1,5|mes\\.) ){0,12}fin")) {
            let (mut before, mut after) = (String::new(), String::new());
            for piece in &Redline::of_text(&texts[0], &texts[1]).0 {
                let (Piece::Same(old @ new) | Piece::Edit { old, new }) = piece;
                before.push_str(old);
                after.push_str(new);
            }
            prop_assert_eq!([before, after], texts);
        }
    }
}

//! The editors' notes beside a wording, and what they say of when and how far it applies.

use std::sync::LazyLock;

use jiff::civil::Date;
use mcp_common::text::fold;
use regex::Regex;

use super::block::Version;
use crate::dates::parse_date;

/// Folded words of a note on when an amendment applies.
const TIMING: [&str; 4] = ["efecto", "aplica", "vigor", "vigencia"];
/// Folded words of a note that bears on the wording for longer than the amendment that it records.
const LASTING: [&str; 9] = [
    "tengase",
    "inconstitucional",
    "nulidad",
    "anula",
    "suspen",
    "se declara",
    "hasta el",
    "vigencia exclusiva",
    "se prorroga",
];

static START: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let verb = r"efectos?|vigor|aplica\w*|vigencia";
    let link = r"desde|a partir del?|de|el";
    let day = r"\d{1,2} de \w+ de \d{4}|\d{1,2}[-/]\d{1,2}[-/]\d{4}";
    Regex::new(&format!(
        r"\b(?:{verb}),? (?:[a-z ]{{0,70}}?(?:desde|a partir del?) |(?:{link}) )(?:el )?(?:dia )?({day})"
    ))
    .ok()
});

/// What the BOE's editors added, which is not law.
#[derive(Clone, Debug)]
pub(in crate::boe) struct Note {
    pub kind: NoteKind,
    pub text: String,
    /// How many of the version's paragraphs come before it.
    pub after: usize,
    /// The day until which the note says that the wording is delayed.
    pub applies_from: Option<Date>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::boe) enum NoteKind {
    /// One line of the history of amendments. Each version repeats those of the one before.
    Footnote,
    /// A "Téngase en cuenta" beside the text.
    Warning,
}

impl Note {
    pub(in crate::boe) fn is_new_since(&self, before: Option<&Version>) -> bool {
        before.is_none_or(|before| before.notes.iter().all(|old| old.text != self.text))
    }

    pub(in crate::boe) fn is_lasting(&self) -> bool {
        self.has_any(&LASTING)
    }

    /// Whether it does more than record an amendment.
    pub(in crate::boe) fn qualifies(&self) -> bool {
        self.is_lasting() || self.has_any(&TIMING)
    }

    /// The days from which it says that something applies. Below its first line it only quotes another wording.
    pub(in crate::boe) fn starts(&self) -> Vec<Date> {
        let folded = fold(self.text.lines().next().unwrap_or_default());
        let days = START.iter().flat_map(|pattern| pattern.captures_iter(&folded));
        let days = days.filter(|found| !found[0].contains("hasta"));
        days.filter_map(|found| parse_date("note", &found[1], Date::ZERO).ok()).chain(self.applies_from).collect()
    }

    fn has_any(&self, words: &[&str]) -> bool {
        let folded = fold(&self.text);
        words.iter().any(|words| folded.contains(words))
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    fn starts_of(text: &str) -> Vec<Date> {
        Note { kind: NoteKind::Footnote, text: text.to_owned(), after: 0, applies_from: None }.starts()
    }

    #[test]
    fn a_start_is_read_however_it_is_put() {
        for text in [
            "Se cambia, con efectos desde el 1 de marzo de 2031, por la Ley 1/2030, de 2 de mayo.",
            "Con efectos de 1 de marzo de 2031.",
            "Entrará en vigor el día 1-3-2031.",
            "Es de aplicación a los ejercicios que se inicien a partir del 1 de marzo de 2031.",
        ] {
            assert_eq!(starts_of(text), [date(2031, 3, 1)], "{text}");
        }
    }

    #[test]
    fn an_end_or_a_quoted_date_is_no_start() {
        for text in [
            "Con efectos hasta el 1 de marzo de 2031.",
            "Se cambia por Resolución de 1 de marzo de 2031.",
            "Redacción anterior:\nEntra en vigor el 1 de marzo de 2031.",
        ] {
            assert_eq!(starts_of(text), [], "{text}");
        }
    }
}

//! The editors' notes beside a wording, and what they say of when and how far it applies.

use jiff::civil::Date;
use mcp_common::text::fold;

use super::block::Version;
use super::outline::SectionPath;
use super::prose::{Pattern, day_after_term, day_after_years, pattern, plain, read_day};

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

static START: Pattern = pattern!(
    r"\b(?:efectos?|vigor|aplica[a-z]*|vigencia),? (?:[a-z ]{{0,70}}?(?:desde|a partir del?) |(?:desde|de|el) )(?:el )?(?:dia )?(<day>)"
);
static OF_THE_WHOLE: Pattern =
    pattern!(r"(?:^|que |, |de la vigencia[a-z ]*)(?:este articulo|esta disposicion|este anexo)");
static OF_A_PIECE: Pattern = pattern!(r"\b(?:letra|parrafo|apartado|regla|numero|punto)s?\b");
static RULING: Pattern = pattern!(r"constitucional|\bnul[ao]|nulidad|\banula");
static LIFTING: Pattern = pattern!("(?:levanta|alza|sin efecto) la suspension");
static ONLY_HISTORY: Pattern = pattern!(r"\bya (?:fue|fueron|habian? sido|han? sido|estaban?|se habia)\b");
/// What goes on mattering after the day on which a change starts.
static OUTLASTS_ITS_START: Pattern = pattern!("transitoria|celebrad|suspen|hasta|derog|sin efecto");

/// What the BOE's editors added, which is not law.
#[derive(Clone, Debug)]
pub(crate) struct Note {
    pub kind: NoteKind,
    pub text: String,
    /// How many of the version's paragraphs come before it.
    pub after: usize,
    /// The day until which the note says that the wording is delayed.
    pub applies_from: Option<Date>,
    /// The day from which the BOE no longer shows it.
    pub withdrawn_on: Option<Date>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NoteKind {
    /// One line of the history of amendments. Each version repeats those of the one before.
    Footnote,
    /// A "Téngase en cuenta" beside the text.
    Warning,
}

impl Note {
    pub(crate) fn is_new_since(&self, before: Option<&Version>) -> bool {
        before.is_none_or(|before| before.notes.iter().all(|old| old.text != self.text))
    }

    pub(crate) fn is_lasting(&self) -> bool {
        self.has_any(&LASTING)
    }

    /// Whether it does more than record an amendment.
    pub(crate) fn qualifies(&self) -> bool {
        self.is_lasting() || self.has_any(&TIMING)
    }

    /// The days from which it says that something applies.
    pub(crate) fn starts(&self) -> Vec<Date> {
        let text = plain(self.statement());
        let days = START.all(&text).filter(|found| !found[0].contains("hasta"));
        days.filter_map(|found| read_day(&found[1])).chain(self.applies_from).collect()
    }

    pub(crate) fn is_of_a_ruling(&self) -> bool {
        RULING.is_in(&plain(self.statement()))
    }

    pub(crate) fn is_of_a_suspension(&self) -> bool {
        fold(self.statement()).contains("suspen")
    }

    pub(crate) fn lifts_a_suspension(&self) -> bool {
        LIFTING.is_in(&plain(self.statement()))
    }

    /// Whether all that it announces had begun, or all that it limits had ended, by `date`.
    pub(crate) fn is_spent_on(&self, date: Date) -> bool {
        let (text, starts) = (plain(self.statement()), self.starts());
        if starts.iter().any(|start| *start > date) || self.is_of_a_ruling() && !self.is_of_a_suspension() {
            return false;
        }
        if self.withdrawn_on.is_some_and(|day| day <= date) || ONLY_HISTORY.is_in(&text) {
            return true;
        }
        match day_after_term(&text).max(day_after_years(&text)) {
            Some(end) => end <= date,
            None if self.lifts_a_suspension() => !self.is_of_a_ruling() || !text.contains("nul"),
            None => !starts.is_empty() && !OUTLASTS_ITS_START.is_in(&text),
        }
    }

    /// Whether it can be about that section of `version`: by the sections that it names, or else by where it stands.
    pub(crate) fn is_about(&self, version: &Version, path: &SectionPath) -> bool {
        if path.is_empty() {
            return true;
        }
        let text = plain(self.statement());
        let is_warning = self.kind == NoteKind::Warning;
        if is_warning && OF_THE_WHOLE.is_in(&text) {
            return true;
        }
        path.is_named_by(self.statement()).unwrap_or_else(|| {
            let closes_the_article = self.after == version.paragraphs.len() && !OF_A_PIECE.is_in(&text);
            if !is_warning || self.after == 0 || closes_the_article {
                return true;
            }
            let is_beside = version.section(&path.outermost()).map(|it| it.paragraphs.contains(&(self.after - 1)));
            is_beside.unwrap_or(true) && !path.has_another_letter_than(self.statement())
        })
    }

    /// Below its first line a note only quotes another wording.
    fn statement(&self) -> &str {
        self.text.lines().next().unwrap_or_default()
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
        Note { kind: NoteKind::Footnote, text: text.to_owned(), after: 0, applies_from: None, withdrawn_on: None }
            .starts()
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

//! Picks the editors' notes that a reader of one wording must see, and reads the delays that they announce.

use std::sync::LazyLock;

use jiff::civil::Date;
use mcp_common::text::fold;
use regex::Regex;
use schemars::JsonSchema;
use serde::Serialize;

use super::reading::{Reading, State};
use crate::boe::norm::{Note, NoteKind, Version};
use crate::dates::parse_date;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum About {
    /// The wording applies only from a day after the one asked about.
    Delay,
    Warning,
    /// From a later version, and reaching back to the day asked about.
    Retroactive,
    /// On the chapter or title that the article is in.
    Chapter,
    Amendment,
    /// On the whole norm.
    Law,
    /// On an amendment that left this section's words as they were.
    OtherChange,
    /// Names only other sections of the article.
    OtherSection,
}

impl About {
    pub(super) fn is_aside(self) -> bool {
        matches!(self, Self::OtherChange | Self::OtherSection)
    }
}

pub(super) struct Caution<'a> {
    pub about: About,
    pub text: &'a str,
    pub delays_until: Option<Date>,
}

/// The most pressing first. The rest of the history of amendments is left out.
pub(super) fn cautions<'a>(reading: &Reading<'a>) -> Vec<Caution<'a>> {
    let date = reading.date;
    let is_worded = matches!(reading.state, State::Worded | State::Repealed);
    let mut found = Vec::new();
    let mut add = |about, note: &'a Note, delays_until| {
        if !found.iter().any(|known: &Caution| known.text == note.text) {
            found.push(Caution { about, text: &note.text, delays_until });
        }
    };

    let path = &reading.located.section;
    let around = reading.version.section(&path.outermost()).map_or(0..usize::MAX, |section| section.paragraphs);
    let before = reading.earlier().last().map(|step| step.version);
    for note in &reading.version.notes {
        let delay = starts(note).into_iter().filter(|start| is_worded && *start > date).max();
        let is_own =
            note.text.contains(&reading.origin().version.act) || reading.current().changed && is_new(note, before);
        let is_beside = note.kind == NoteKind::Warning && (around.start + 1..=around.end).contains(&note.after);
        let is_elsewhere = !is_beside && path.is_left_out_by(note.text.lines().next().unwrap_or_default());
        let is_limit = delay.is_some() || note.kind == NoteKind::Warning || is_lasting(note);
        match note.kind {
            _ if is_limit && is_elsewhere => add(About::OtherSection, note, None),
            _ if delay.is_some() => add(About::Delay, note, delay),
            NoteKind::Footnote if is_limit && is_of_another_change(reading, note) => {
                add(About::OtherChange, note, None);
            }
            _ if is_limit => add(About::Warning, note, None),
            NoteKind::Footnote if is_own => add(About::Amendment, note, None),
            _ => {}
        }
    }
    for step in reading.later().iter().filter(|step| is_worded && step.changed) {
        let own = |note: &&Note| note.kind == NoteKind::Footnote && note.text.contains(&step.version.act);
        for note in step.version.notes.iter().filter(own) {
            if fold(&note.text).contains("nulidad") || starts(note).iter().any(|start| *start <= date) {
                add(About::Retroactive, note, None);
            }
        }
    }
    for heading in reading.located.within.iter().filter_map(|block| block.wording_on(date)) {
        for note in heading.notes.iter().filter(|note| note.kind == NoteKind::Warning || is_lasting(note)) {
            add(About::Chapter, note, None);
        }
    }
    let merged = reading.located.merged_into.filter(|_| reading.state != State::Worded);
    for note in merged.and_then(|block| block.wording_on(date)).iter().flat_map(|version| &version.notes) {
        add(About::Amendment, note, None);
    }
    found.sort_by_key(|caution| caution.about as u8);
    found
}

/// A ruling or a suspension can bear on a section without changing a word, so only amendments count.
fn is_of_another_change(reading: &Reading, note: &Note) -> bool {
    let folded = fold(&note.text);
    let is_amendment = ["se modifica", "se anade", "se suprime"].iter().any(|verb| folded.starts_with(verb))
        && !["constitucional", "nul", "suspen"].iter().any(|word| folded.contains(word));
    let mut cited = reading.history.iter().filter(|step| note.text.contains(&step.version.act)).peekable();
    is_amendment && !reading.located.section.is_empty() && cited.peek().is_some() && cited.all(|step| !step.changed)
}

fn is_new(note: &Note, before: Option<&Version>) -> bool {
    before.is_none_or(|before| before.notes.iter().all(|old| old.text != note.text))
}

fn is_lasting(note: &Note) -> bool {
    let folded = fold(&note.text);
    LASTING.iter().any(|words| folded.contains(words))
}

/// The days from which the note says that something applies. Below its first line it only quotes another wording.
fn starts(note: &Note) -> Vec<Date> {
    let folded = fold(note.text.lines().next().unwrap_or_default());
    let days = START.iter().flat_map(|pattern| pattern.captures_iter(&folded));
    let days = days.filter(|found| !found[0].contains("hasta"));
    days.filter_map(|found| parse_date("note", &found[1], Date::ZERO).ok()).chain(note.applies_from).collect()
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    fn starts_of(text: &str) -> Vec<Date> {
        starts(&Note { kind: NoteKind::Footnote, text: text.to_owned(), after: 0, applies_from: None })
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

//! Picks the editors' notes that a reader of one wording must see.

use jiff::civil::Date;
use mcp_common::text::fold;
use schemars::JsonSchema;
use serde::Serialize;

use super::reading::{Reading, State};
use crate::boe::norm::{Note, NoteKind};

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
        let delay = note.starts().into_iter().filter(|start| is_worded && *start > date).max();
        let is_own =
            note.text.contains(&reading.origin().version.act) || reading.current().changed && note.is_new_since(before);
        let is_beside = note.kind == NoteKind::Warning && (around.start + 1..=around.end).contains(&note.after);
        let is_elsewhere = !is_beside && path.is_left_out_by(note.text.lines().next().unwrap_or_default());
        let is_limit = delay.is_some() || note.kind == NoteKind::Warning || note.is_lasting();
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
            if fold(&note.text).contains("nulidad") || note.starts().iter().any(|start| *start <= date) {
                add(About::Retroactive, note, None);
            }
        }
    }
    for heading in reading.located.within.iter().filter_map(|block| block.wording_on(date)) {
        for note in heading.notes.iter().filter(|note| note.kind == NoteKind::Warning || note.is_lasting()) {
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

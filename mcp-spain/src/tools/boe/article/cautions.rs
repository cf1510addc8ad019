//! Picks the editors' notes that a reader of one wording must see.

use std::collections::HashSet;

use jiff::civil::Date;
use mcp_common::text::fold;
use schemars::JsonSchema;
use serde::Serialize;

use super::reading::{Reading, State};
use crate::model::norm::{Note, NoteKind, Version, comparable_text};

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
    let before = reading.earlier().last().map(|step| step.version);
    let notes = &reading.version.notes;
    for (at, note) in notes.iter().enumerate() {
        let delay = note.starts().into_iter().filter(|start| is_worded && *start > date).max();
        let is_own =
            note.text.contains(&reading.origin().version.act) || reading.current().changed && note.is_new_since(before);
        let is_footnote = note.kind == NoteKind::Footnote;
        let is_limit = || {
            let is_lifted =
                is_footnote && note.is_of_a_suspension() && notes[..at].iter().any(Note::lifts_a_suspension);
            (!is_footnote || note.is_lasting())
                && !is_lifted
                && !note.is_spent_on(date)
                && !is_of_words_since_replaced(reading, note)
        };
        // An act that left these words as they were can't delay them, but it may be about to end them.
        let left_them_alone =
            before.is_some() && !reading.current().changed && note.text.contains(&reading.version.act);
        let about = match delay {
            Some(_) if left_them_alone && fold(&note.text).replace("derogatoria", "").contains("deroga") => {
                About::Warning
            }
            Some(_) if left_them_alone => continue,
            Some(_) => About::Delay,
            None if is_limit() => About::Warning,
            None if is_footnote && is_own => About::Amendment,
            None => continue,
        };
        if note.is_about(reading.version, path) && !(is_footnote && is_of_another_change(reading, note)) {
            add(about, note, delay.filter(|_| about == About::Delay));
        }
    }
    for step in reading.later().iter().filter(|step| is_worded && step.changed) {
        let own = |note: &&Note| note.kind == NoteKind::Footnote && note.text.contains(&step.version.act);
        for note in step.version.notes.iter().filter(own) {
            let reaches_back = fold(&note.text).contains("nulidad") || note.starts().iter().any(|start| *start <= date);
            if reaches_back && note.is_about(step.version, path) {
                add(About::Retroactive, note, None);
            }
        }
    }
    for heading in reading.located.within.iter().filter_map(|block| block.wording_on(date)) {
        let limits = heading.notes.iter().filter(|note| note.kind == NoteKind::Warning || note.is_lasting());
        for note in limits.filter(|note| !note.is_spent_on(date)) {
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

/// Whether a later wording kept none of the paragraphs that a footnote's act wrote, or that its ruling found.
fn is_of_words_since_replaced(reading: &Reading, note: &Note) -> bool {
    let cites = |version: &Version| note.kind == NoteKind::Footnote && note.text.contains(&version.act);
    let earlier = reading.earlier();
    let Some(at) = earlier.iter().rposition(|step| cites(step.version)).filter(|_| !cites(reading.version)) else {
        return false;
    };
    let paragraphs =
        |version: &Version| version.paragraphs.iter().map(|text| comparable_text([text])).collect::<HashSet<_>>();
    let mut concerned = paragraphs(earlier[at].version);
    if at > 0 && !note.is_of_a_ruling() {
        let written = &concerned - &paragraphs(earlier[at - 1].version);
        if !written.is_empty() {
            concerned = written;
        }
    }
    let mut since = earlier[at + 1..].iter().map(|step| step.version).chain([reading.version]);
    since.any(|version| concerned.is_disjoint(&paragraphs(version)))
}

/// A ruling or a suspension can bear on a section without changing a word, so only amendments count.
fn is_of_another_change(reading: &Reading, note: &Note) -> bool {
    let folded = fold(&note.text);
    let is_amendment = ["se modifica", "se anade", "se suprime"].iter().any(|verb| folded.starts_with(verb))
        && !["constitucional", "nul", "suspen"].iter().any(|word| folded.contains(word));
    let mut cited = reading.history.iter().filter(|step| note.text.contains(&step.version.act)).peekable();
    is_amendment && !reading.located.section.is_empty() && cited.peek().is_some() && cited.all(|step| !step.changed)
}

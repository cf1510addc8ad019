//! The answer of `get_article`.

use mcp_common::Table;
use mcp_common::text::{count, truncate};
use schemars::JsonSchema;
use serde::Serialize;

use super::cautions::{About, cautions};
use super::companions::{CompanionRow, Companions};
use super::force::Force;
use super::reading::{Reading, Step};
use super::summary::summary;
use crate::model::force::limits;
use crate::model::norm::{Block, Section, Version};
use crate::sources::boe::markdown::pieces;
use crate::tools::boe::document::ReferenceRow;

/// The notes' share of a page. One that quotes a whole earlier wording can be longer than the article.
const NOTES_CHARS: usize = 6000;
const SHORTEST_NOTE: usize = 500;

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Article {
    pub law_id: String,
    pub heading: Option<String>,
    pub section: Option<String>,
    /// Whether this text was in force on the date. Left out if only in part, or if the BOE's notes don't settle it.
    pub in_force: Option<bool>,
    pub wording_from: Option<String>,
    pub wording_to: Option<String>,
    /// The act that gave this wording.
    pub act: Option<String>,
    /// How the sections that it lies in begin.
    pub lead_in: Vec<String>,
    /// Markdown paragraphs.
    pub text: Vec<String>,
    /// When a note delays this wording: the paragraphs of the one before that it changed.
    pub text_before: Vec<String>,
    /// By the BOE's editors, and no part of the law.
    pub editorial_notes: Table<NoteRow>,
    /// Other places that bear on it: provisions that cite it, and the other half of a scale.
    pub see_also: Table<CompanionRow>,
    pub versions: Table<VersionRow>,
    /// For several articles, the wording given of each. For a month or year that no one wording covers, those to choose from.
    pub wordings: Table<WordingRow>,
    /// What later acts did to a norm that has no consolidated text.
    pub affected_by: Table<ReferenceRow>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct NoteRow {
    about: About,
    note: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct VersionRow {
    from: String,
    act: String,
    /// False if it changed only other sections, or notes.
    changed: bool,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct WordingRow {
    pub article: String,
    pub in_force: Option<bool>,
    pub from: Option<String>,
    pub to: Option<String>,
    pub act: Option<String>,
}

/// An answer about one place, not yet in its envelope.
#[derive(Default)]
pub(super) struct Quoted {
    pub summary: Vec<String>,
    /// Where to read on.
    pub pointers: Vec<String>,
    pub article: Article,
    pub notes: Vec<String>,
    pub versions_note: Option<String>,
    pub block_id: Option<String>,
    /// It is in force, and the summary has no caution.
    pub is_plain: bool,
}

impl Quoted {
    pub(super) fn say_first(&mut self, caution: &str) {
        self.summary.insert(0, caution.to_owned());
        self.is_plain = false;
    }
}

impl Article {
    /// Adds another place under a heading, with the notes that limit it and none of its history.
    pub(super) fn append(&mut self, name: &str, mut other: Self) {
        let heading = other.heading.as_deref().unwrap_or(name).trim_end_matches('.');
        let section = other.section.map(|section| format!(", section {section}")).unwrap_or_default();
        self.text.push(format!("### {heading}{section}"));
        self.text.extend(other.lead_in.into_iter().chain(other.text));
        self.text_before.extend(other.text_before.iter().map(|text| format!("{name}: {text}")));
        for NoteRow { about, note } in other.editorial_notes.drain(..).filter(|row| row.about != About::Amendment) {
            let note = if about == About::Law { note } else { format!("{name}: {note}") };
            if self.editorial_notes.iter().all(|row| row.note != note) {
                self.editorial_notes.push(NoteRow { about, note });
            }
        }
        self.see_also.append(&mut other.see_also);
        let Self { in_force, wording_from: from, wording_to: to, act, .. } = other;
        self.wordings.extend(act.is_some().then(|| WordingRow { article: name.to_owned(), in_force, from, to, act }));
    }

    pub(super) fn quoting(law_id: String, version: &Version, section: &Section) -> Self {
        Self {
            law_id,
            heading: version.heading.clone(),
            section: Some(section.name.clone()).filter(|name| !name.is_empty()),
            lead_in: section.lead_in.iter().map(|at| version.paragraphs[*at].clone()).collect(),
            text: version.paragraphs[section.paragraphs.clone()].iter().cloned().flat_map(pieces).collect(),
            ..Self::default()
        }
    }
}

/// Later pages leave out the notes and the versions.
pub(super) fn quote(reading: &Reading, law_name: &str, is_first_page: bool) -> Quoted {
    let metadata = &reading.norm.metadata;
    let cautions = cautions(reading);
    let force = Force::of(reading, &cautions);
    let companions = if force.applies == Some(false) { Companions::default() } else { Companions::of(reading) };
    let origin = reading.origin();
    let mut article = Article {
        in_force: force.applies,
        wording_from: Some(origin.from.to_string()),
        wording_to: reading.last_day().map(|day| day.to_string()),
        act: Some(origin.version.act.clone()),
        ..Article::quoting(metadata.id.clone(), reading.version, &reading.section)
    };
    if is_first_page {
        let opening =
            if force.law.is_in_force() { limits(reading.norm, reading.date) } else { reading.norm.opening_note() };
        let all: Vec<_> = cautions
            .iter()
            .map(|caution| (caution.about, caution.text))
            .chain(opening.into_iter().map(|text| (About::Law, text)))
            .collect();
        let longest = (NOTES_CHARS / all.len().max(1)).max(SHORTEST_NOTE);
        let row = |(about, text): (About, &str)| NoteRow { about, note: truncate(text, longest).into_owned() };
        article.editorial_notes = all.into_iter().map(row).collect();
        if cautions.iter().any(|caution| caution.delays_until.is_some()) {
            let replaced = reading.replaced();
            let longest = (NOTES_CHARS / replaced.len().max(1)).max(SHORTEST_NOTE);
            article.text_before = replaced.iter().map(|text| truncate(text, longest).into_owned()).collect();
        }
        let row = |step: &Step| VersionRow {
            from: step.from.to_string(),
            act: step.version.act.clone(),
            changed: step.changed,
        };
        let steps = reading.history.iter().filter(|step| reading.history.len() > 1 && is_listed(reading, step));
        article.see_also = companions.rows();
        article.versions = steps.map(row).collect();
    }
    let (sentences, pointers) = summary(reading, law_name, &force, &cautions, &companions);
    Quoted {
        is_plain: sentences.len() == 1 && force.applies == Some(true),
        summary: sentences,
        pointers,
        article,
        notes: notes(reading),
        versions_note: unlisted_note(reading),
        block_id: Some(reading.located.block.id.clone()),
    }
}

/// A section's history leaves out the versions that changed only the rest of the article.
fn is_listed(reading: &Reading, step: &Step) -> bool {
    step.changed || reading.located.section.is_empty()
}

fn unlisted_note(reading: &Reading) -> Option<String> {
    let unlisted = reading.history.iter().filter(|step| !is_listed(reading, step)).count();
    let versions = count(unlisted, "version");
    (unlisted > 0).then(|| format!("The list leaves out {versions} of the article that did not change this section."))
}

fn notes(reading: &Reading) -> Vec<String> {
    let located = &reading.located;
    let mut notes = located.notes.clone();
    if reading.is_widened {
        notes.push(format!(
            "More than one list has a section {}, so the text that holds them is given.",
            located.section
        ));
    }
    let day = reading.current().from;
    let rivals =
        located.block.versions.iter().filter(|other| other.in_force_from == day && other.act != reading.version.act);
    notes.extend(
        rivals
            .map(|other| format!("A wording by {} also starts on {day}. The one published last is given.", other.act)),
    );
    if let Some(published) =
        reading.version.published.filter(|published| *published > reading.date && day <= reading.date)
    {
        notes.push(format!("This wording was published on {published}, and the BOE dates it back to {day}."));
    }
    if reading.date > reading.today {
        notes.push("The date is in the future: only changes that are already consolidated are known.".to_owned());
    }
    if reading.norm.is_partial {
        notes.push("The whole norm could not be fetched, so notes on this article's chapter were not read.".to_owned());
    }
    notes.extend(continuation(&located.contains));
    notes
}

fn continuation(blocks: &[&Block]) -> Option<String> {
    let name = |block: &Block| format!("{} (article=\"#{}\")", block.title, block.id);
    match blocks {
        [] => None,
        [only] => Some(format!("It continues in {}.", name(only))),
        [first, .., last] => Some(format!(
            "It continues in {} to be asked for one by one, from {} to {}.",
            count(blocks.len(), "part"),
            name(first),
            name(last)
        )),
    }
}

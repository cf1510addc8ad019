//! The answer of `get_article`.

use mcp_common::text::{count, truncate};
use mcp_common::{Answer, Table};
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

impl Article {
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
pub(super) fn answer(
    reading: &Reading,
    law_name: Option<&str>,
    succession: Option<String>,
    is_first_page: bool,
) -> Answer<Article> {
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
    let summary = summary(reading, law_name.unwrap_or(metadata.short_title()), &force, &cautions, &companions);
    let summary = succession.into_iter().chain([summary]).collect::<Vec<_>>().join(" ");
    metadata.attribute(Answer::new(summary, article).notes(notes(reading)), Some(&reading.located.block.id))
}

/// A section's history leaves out the versions that changed only the rest of the article.
fn is_listed(reading: &Reading, step: &Step) -> bool {
    step.changed || reading.located.section.is_empty()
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
    let unlisted = reading.history.iter().filter(|step| !is_listed(reading, step)).count();
    if unlisted > 0 {
        notes
            .push(format!("Not listed: {} of the article with no change to this section.", count(unlisted, "version")));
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

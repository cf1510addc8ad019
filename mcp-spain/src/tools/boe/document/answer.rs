//! Turns a document into an answer.

use mcp_common::text::{count, list, truncate};
use mcp_common::{Answer, Error, Paging, Result, Source, Table};
use schemars::JsonSchema;
use serde::Serialize;

use super::company::{Company, Fit};
use crate::sources::boe::SERVICE;
use crate::sources::boe::document::{Document, Entry, Reference};

/// Of the references in each direction. The rest are counted, and named by id.
const MOST_REFERENCES: usize = 12;
const LONGEST_TITLE: usize = 700;
const LATER_TITLE: usize = 80;
const LONGEST_RELATION: usize = 300;

#[derive(JsonSchema, Serialize)]
pub(in crate::tools::boe) struct Publication {
    id: String,
    department: Option<String>,
    published: Option<String>,
    in_force_from: Option<String>,
    /// When the BOE last updated its record.
    updated: Option<String>,
    pdf: Option<String>,
    /// What it does to earlier documents.
    affects: Table<ReferenceRow>,
    /// What later documents do to it.
    affected_by: Table<ReferenceRow>,
    /// Markdown paragraphs.
    text: Vec<String>,
    entries: Table<EntryRow>,
}

#[derive(JsonSchema, Serialize)]
pub(in crate::tools::boe) struct ReferenceRow {
    pub(in crate::tools::boe) id: String,
    pub(in crate::tools::boe) relation: String,
}

impl From<&Reference> for ReferenceRow {
    fn from(reference: &Reference) -> Self {
        Self { id: reference.id.clone(), relation: truncate(&reference.says, LONGEST_RELATION).into_owned() }
    }
}

#[derive(JsonSchema, Serialize)]
struct EntryRow {
    number: Option<u32>,
    company: String,
    acts: String,
}

impl Document {
    pub(super) fn answer(
        &self,
        company: Option<&Company>,
        notes: Vec<String>,
        paging: &Paging,
    ) -> Result<Answer<Publication>> {
        let (listed, chosen) = match company {
            Some(company) => self.entries_of(company)?,
            None if self.entries.is_empty() => (Vec::new(), String::new()),
            None => (self.entries.iter().collect(), format!("It has {}.", entries(self.entries.len()))),
        };
        let row =
            |entry: &Entry| EntryRow { number: entry.number, company: entry.company.clone(), acts: entry.acts.clone() };
        let published = Publication { entries: listed.into_iter().map(row).collect(), ..self.published(paging) };
        let answer = self.wrap(&self.headline(paging), &chosen, published, paging).notes(notes);
        if self.entries.is_empty() {
            answer.paged_whole(paging, |published| &mut published.text)
        } else {
            answer.paged_whole(paging, |published| &mut published.entries)
        }
    }

    /// An answer that says that this norm has no consolidated text. `data` is the tool's own, and the tool pages it.
    pub(in crate::tools::boe) fn in_place_of_consolidated<T: Serialize>(&self, data: T, paging: &Paging) -> Answer<T> {
        let opening = format!("The BOE has no consolidated text of this norm, so this is {}", self.headline(paging));
        self.wrap(&opening, "", data, paging)
    }

    /// The facts and the whole text. A later page leaves out the references.
    fn published(&self, paging: &Paging) -> Publication {
        let shown = if paging.offset() == 0 { MOST_REFERENCES } else { 0 };
        Publication {
            id: self.id.to_string(),
            department: self.department.clone(),
            published: self.published.map(|day| day.to_string()),
            in_force_from: self.in_force_from.map(|day| day.to_string()),
            updated: self.updated.map(|day| day.to_string()),
            pdf: self.pdf.clone(),
            affects: self.earlier.iter().take(shown).map(ReferenceRow::from).collect(),
            affected_by: self.later.iter().take(shown).map(ReferenceRow::from).collect(),
            text: self.text.clone(),
            entries: Table::default(),
        }
    }

    fn wrap<T: Serialize>(&self, opening: &str, closing: &str, data: T, paging: &Paging) -> Answer<T> {
        let mut summary = vec![opening.to_owned()];
        if !self.end_flags.is_empty() {
            summary.push(format!("The BOE marks it as {}.", list(&self.end_flags)));
        }
        if !self.later.is_empty() {
            let later = count(self.later.len(), "later reference");
            summary.push(format!("It has {later}, and no correction or amendment is merged into this text."));
        }
        if self.text.is_empty() && self.entries.is_empty() {
            summary.push("The BOE gives no text for it: read the PDF.".to_owned());
        }
        summary.push(closing.to_owned());
        let notes = if paging.offset() == 0 { self.notes() } else { Vec::new() };
        Answer::new(summary.join(" ").trim_end(), data)
            .notes(notes)
            .source(Source::new(SERVICE.name).link(self.id.page()))
    }

    fn headline(&self, paging: &Paging) -> String {
        let day = self.published.map(|day| format!(" on {day}")).unwrap_or_default();
        let issue = self.issue.as_ref().map(|issue| format!(" (issue {issue})")).unwrap_or_default();
        let title = truncate(&self.title, if paging.offset() == 0 { LONGEST_TITLE } else { LATER_TITLE });
        format!("{} as published{day}{issue}: {}.", self.id, title.trim_end_matches('.'))
    }

    fn notes(&self) -> Vec<String> {
        let mut notes: Vec<_> = self.remarks.iter().map(|remark| format!("The BOE notes: {remark}")).collect();
        if self.has_consolidated_text {
            notes.push("It also has a consolidated text: get_article and get_law give what is in force.".to_owned());
        }
        if self.text.iter().any(|paragraph| paragraph.contains("![")) {
            notes.push("Part of it is images, which are linked and not transcribed.".to_owned());
        }
        for (name, references) in [("affects", &self.earlier), ("affected_by", &self.later)] {
            if let Some(rest @ [_, ..]) = references.get(MOST_REFERENCES..) {
                let ids = list(rest.iter().map(|reference| &reference.id));
                notes.push(format!("`{name}` has {} more: {}.", rest.len(), truncate(&ids, 1500)));
            }
        }
        notes
    }

    /// The entries that answer to `company`, best first, and a sentence about them.
    fn entries_of(&self, company: &Company) -> Result<(Vec<&Entry>, String)> {
        if self.entries.is_empty() {
            return Err(Error::caller(format!("`company`: {} is not a list of companies. Leave it out.", self.id)));
        }
        let mut found: Vec<_> =
            self.entries.iter().filter_map(|entry| Some((company.fit_entry(entry)?, entry))).collect();
        found.sort_by_key(|(fit, _)| *fit);
        let verdict = verdict(company, found.iter().map(|(fit, entry)| (*fit, entry.company.as_str())));
        found.retain(|(fit, _)| *fit != Fit::NearMiss);
        let sentence = format!("Among its {}, {verdict}", entries(self.entries.len()));
        Ok((found.into_iter().map(|(_, entry)| entry).collect(), sentence))
    }
}

/// "1 entry", "2 entries"
pub(in crate::tools::boe) fn entries(number: usize) -> String {
    format!("{number} {}", if number == 1 { "entry" } else { "entries" })
}

/// How many of the names that were `found` are the company's own, and what the others are. It ends a sentence.
pub(in crate::tools::boe) fn verdict<'a>(company: &Company, found: impl Iterator<Item = (Fit, &'a str)>) -> String {
    let found: Vec<_> = found.collect();
    let names = |wanted: Fit| found.iter().filter(move |(fit, _)| *fit == wanted).map(|(_, name)| *name);
    let mut sentences = vec![match names(Fit::SameName).count() {
        0 => format!("none is under the exact name {company}."),
        1 => format!("1 is under the name {company}."),
        many => format!("{many} are under the name {company}."),
    }];
    for (fit, label) in [
        (Fit::LongerName, "under a longer name with those words"),
        (Fit::NamedInActs, "from another company whose acts name it"),
    ] {
        if let number @ 1.. = names(fit).count() {
            sentences.push(format!("{number} {} {label}.", if number == 1 { "is" } else { "are" }));
        }
    }
    if let (None, Some(near)) = (names(Fit::SameName).next(), names(Fit::NearMiss).next()) {
        sentences.push(format!("Did you mean {near}?"));
    }
    sentences.join(" ")
}

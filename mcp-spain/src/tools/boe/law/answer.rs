//! The answer of `get_law`.

use jiff::civil::Date;
use mcp_common::text::{count, list};
use mcp_common::{Answer, Paging, Result, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::contents::{Entry, entries, outline};
use crate::model::force::{State, Status, adverse_events, is_change, limits_caution, sort, tally};
use crate::model::norm::{Norm, Reference};
use crate::sources::boe::citation::Law;
use crate::sources::boe::document::Document;
use crate::tools::boe::document::ReferenceRow;

const REPEALED_NAMED: usize = 4;

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Show {
    #[default]
    Changes,
    Contents,
    Related,
}

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct LawReport {
    law_id: String,
    status: Option<State>,
    title: Option<String>,
    department: Option<String>,
    enacted: Option<String>,
    published: Option<String>,
    in_force_from: Option<String>,
    ended_on: Option<String>,
    consolidation_lagging: Option<bool>,
    /// The BOE's editors' note above the text.
    opening_note: Vec<String>,
    /// The BOE's remarks, such as on when parts come into force.
    remarks: Vec<String>,
    contents: Vec<String>,
    references: Table<ReferenceRow>,
}

impl From<&Reference> for ReferenceRow {
    fn from(reference: &Reference) -> Self {
        let gap = if reference.text.starts_with(',') { "" } else { " " };
        Self { id: reference.id.clone(), relation: format!("{}{gap}{}", reference.relation.name, reference.text) }
    }
}

pub(super) fn answer(law: Law, norm: &Norm, show: Show, today: Date, paging: &Paging) -> Result<Answer<LawReport>> {
    let status = Status::on(norm, today);
    let entries = entries(norm, today);
    let name = law.name.as_deref().unwrap_or(norm.metadata.short_title());
    let mut findings = vec![format!("{name} {status}.")];
    let mut data = LawReport { law_id: norm.metadata.id.clone(), status: Some(status.state), ..LawReport::default() };
    let (mut changes, mut related): (Vec<_>, Vec<_>) = norm.later.iter().partition(|reference| is_change(reference));
    let mut notes = law.notes;
    match show {
        Show::Changes => {
            sort(&mut changes, status.act_id());
            data.references = changes.into_iter().map(ReferenceRow::from).collect();
            if paging.offset() == 0 {
                findings.extend(details(norm, &status, &entries, today));
                data.describe(norm, &status, &entries);
                let others = related.len() + norm.earlier.len();
                notes.extend((others > 0).then(|| format!("show=related lists {}.", count(others, "more reference"))));
            }
        }
        Show::Contents => {
            findings.push(format!("Its table of contents has {}.", count(entries.len(), "line")));
            data.contents = entries.iter().map(Entry::line).collect();
        }
        Show::Related => {
            let (later, earlier) = (count(related.len(), "reference"), count(norm.earlier.len(), "earlier norm"));
            findings
                .push(format!("Listed: {later} from acts that implement or cite it, then what it did to {earlier}."));
            sort(&mut related, None);
            data.references = related.into_iter().chain(&norm.earlier).map(ReferenceRow::from).collect();
        }
    }
    let answer = norm.metadata.attribute(Answer::told(findings, data).notes(notes), None);
    match show {
        Show::Contents => answer.paged_whole(paging, |data| &mut data.contents),
        _ => answer.paged(paging, |data| &mut data.references),
    }
}

pub(super) fn answer_unconsolidated(law: Law, document: &Document, paging: &Paging) -> Result<Answer<LawReport>> {
    let fate = match &document.end_flags[..] {
        [] => "The BOE's record of it shows no repeal or annulment.".to_owned(),
        end_flags => format!("The BOE records it as {}.", list(end_flags)),
    };
    let later = document.later.iter();
    let data = LawReport {
        status: Some(State::NotConsolidated),
        title: Some(document.title.clone()),
        department: document.department.clone(),
        published: document.published.map(|day| day.to_string()),
        in_force_from: document.in_force_from.map(|day| day.to_string()),
        remarks: document.remarks.clone(),
        references: later.map(ReferenceRow::from).collect(),
        law_id: law.id,
        ..LawReport::default()
    };
    Answer::new(
        format!("{} has no consolidated text. {fate} get_boe_document reads it as published.", data.law_id),
        data,
    )
    .notes(law.notes)
    .notes(document.updated.map(|day| format!("The BOE last updated its record on {day}.")))
    .paged(paging, |data| &mut data.references)
}

impl LawReport {
    fn describe(&mut self, norm: &Norm, status: &Status, entries: &[Entry]) {
        let metadata = &norm.metadata;
        let text = |day: Option<Date>| day.map(|day| day.to_string());
        self.title = Some(metadata.title.clone());
        self.department = Some(metadata.department.name.clone());
        self.enacted = text(metadata.enacted);
        self.published = text(metadata.published);
        self.in_force_from = text(metadata.in_force_from);
        self.ended_on = text(status.since.filter(|_| status.has_ended()));
        self.consolidation_lagging = Some(metadata.outdated);
        self.opening_note = norm.opening_note().into_iter().map(str::to_owned).collect();
        self.remarks.clone_from(&norm.remarks);
        self.contents = outline(entries);
    }
}

/// The sentences after the verdict. What bears on its force comes before its history.
fn details(norm: &Norm, status: &Status, entries: &[Entry], today: Date) -> Vec<String> {
    let mut sentences = Vec::new();
    let exceptions = status.quote().filter(|_| status.survivors.exist);
    sentences.extend(exceptions.map(|quote| format!("The note reads: {quote}.")));
    let is_another = |end: &&Status| end.state != status.state && status.state != State::Uncertain;
    for end in Status::ends(norm, today).iter().filter(is_another) {
        let is_to_come = end.since.is_some_and(|day| day > today);
        let lead = if is_to_come { "Its end is already published:" } else { "The BOE also records it as" };
        sentences.push(format!("{lead} {}.", end.event()));
    }
    if let Some(day) = norm.metadata.repealed_on.filter(|&day| status.survivors.exist && Some(day) > status.since) {
        sentences.push(format!("The BOE dates its full repeal {day}."));
    }
    sentences.extend(limits_caution(norm, today).filter(|_| status.is_in_force()));
    sentences.extend(adverse_events(&norm.later, status.act_id()));
    if status.is_in_force() {
        let days = norm.blocks.iter().flat_map(|block| block.timeline()).map(|(day, _)| day);
        let next = days.filter(|&day| day > today).min();
        sentences.extend(next.map(|day| format!("A change that is already published comes into force on {day}.")));
    }
    if norm.metadata.outdated {
        sentences.push("Its consolidated text is out of date.".to_owned());
    }
    match tally(&norm.later, status.act_id()) {
        Some(tally) => sentences.push(format!("The BOE lists {tally}.")),
        None if status.act.is_none() => sentences.push("The BOE lists no amendment.".to_owned()),
        None => {}
    }
    if !status.has_ended() {
        let repealed: Vec<&str> = entries.iter().filter(|entry| entry.is_repealed()).map(Entry::title).collect();
        match repealed.len() {
            0 => {}
            1..=REPEALED_NAMED => sentences.push(format!("Nothing is left of {}.", list(&repealed))),
            many => sentences.push(format!("{many} articles or provisions are repealed or emptied.")),
        }
    }
    sentences
}

//! What changed in one article or section.

use mcp_common::text::{count, list, truncate};
use mcp_common::{Error, Result};

use super::answer::{ChangeRow, Comparison, Dates, Report, act_rows, by_acts, on_the_first_day, upcoming};
use super::history::{History, Period, Presence, State, Step};
use super::lines::{Change, Line, changes};
use crate::model::norm::{Block, Located, NoSection, Norm, Note, NoteKind, SectionPath, Version};

/// Up to this many changed figures are named in the summary.
const MOST_FIGURES: usize = 3;
/// A note may go on to quote a whole earlier wording.
const LONGEST_NOTE: usize = 500;

pub(super) struct Target<'a> {
    norm: &'a Norm,
    block: &'a Block,
    section: &'a SectionPath,
    merged_into: Option<&'a Block>,
    /// "Artículo 48.4 of Estatuto de los Trabajadores".
    name: String,
}

impl<'a> Target<'a> {
    pub(super) fn new(norm: &'a Norm, located: &'a Located, law: &str) -> Self {
        let Located { block, section, merged_into, .. } = located;
        let title = if block.title.is_empty() { &block.kind } else { &block.title };
        let dot = if section.is_empty() { "" } else { "." };
        Self { norm, block, section, merged_into: *merged_into, name: format!("{title}{dot}{section} of {law}") }
    }

    fn read(&self, version: &Version) -> State {
        if self.section.is_empty() {
            return State::of_whole(version);
        }
        match version.section(self.section) {
            Ok(section) if version.is_repealed_in(&section) => State::empty(Presence::Repealed),
            // Where two lists use the same number, the section around them is compared.
            Ok(section) | Err(NoSection::Repeated(section)) => {
                let name = Some(section.name.as_str()).filter(|name| !name.is_empty());
                let lines = version.paragraphs[section.paragraphs.clone()].iter().flat_map(|it| Line::split(it, name));
                State { presence: Presence::Present, lines: lines.collect() }
            }
            Err(NoSection::Missing(..)) => State::empty(Presence::Absent),
        }
    }

    /// The warnings on the newer wording, and the qualifying footnotes that it has gained.
    fn editorial_notes(&self, period: Option<Period>, dates: Dates) -> Vec<String> {
        let Some(new) = self.block.wording_on(period.map_or(dates.to, |period| period.to)) else { return Vec::new() };
        let old = period.and_then(|period| self.block.wording_on(period.from));
        let is_shown = |note: &&Note| {
            let is_backdated = || note.starts().iter().any(|start| *start < new.in_force_from);
            (note.kind == NoteKind::Warning || note.is_new_since(old) && note.qualifies())
                && (!note.is_spent_on(dates.to) || is_backdated() && note.text.contains(&new.act))
                && note.is_about(new, self.section)
        };
        new.notes.iter().filter(is_shown).map(|note| truncate(&note.text, LONGEST_NOTE).into_owned()).collect()
    }

    pub(super) fn compare(&self, dates: Dates) -> Result<Report> {
        let history = History::of(self.block, &self.norm.metadata.id, |version| self.read(version));
        let name = &self.name;
        if !history.ever_existed() {
            return Err(Error::caller(format!(
                "`article`: {name} is in none of that article's wordings. Leave out the section to compare all of it."
            )));
        }
        let mut notes = Vec::from_iter(upcoming(history.steps.iter(), dates));
        notes.extend(on_the_first_day(history.steps.iter(), dates));
        notes.extend(self.doubts(dates));
        let period = dates.period(history.last_change(dates.to));
        let steps: Vec<&Step> = period.iter().flat_map(|&period| history.within(period)).collect();
        let mut comparison =
            period.map_or_else(Comparison::default, |it| Comparison::over(it, act_rows(self.norm, &steps)));
        comparison.editorial_notes = self.editorial_notes(period, dates);

        let Some(period) = period.filter(|_| !steps.is_empty()) else {
            return Ok(Report { summary: self.unchanged(&history, dates), notes, comparison });
        };
        let (old, new) = (history.on(period.from), history.on(period.to));
        let changes = changes(&old.lines, &new.lines);
        let days = list(steps.iter().map(|step| step.day));
        let when = match steps.len() {
            1 if dates.from.is_some() => format!("on {days}"),
            _ => dates.when(period),
        };
        let by = by_acts(&comparison.acts);
        let summary = match (old.presence == Presence::Present, new.presence == Presence::Present) {
            (true, true) if changes.is_empty() => format!(
                "{name} read the same on {} as on {}, but changed {} in between ({days}){by}.",
                period.from,
                period.to,
                count(steps.len(), "time")
            ),
            (true, true) => format!("{name} changed {when}{by}, with {}.{}", tally(&changes), figures(&changes)),
            (false, false) => {
                format!("{name} had no text on {} or {}, but had one in between ({days}){by}.", period.from, period.to)
            }
            (_, is_present) => {
                let turn = steps.iter().rposition(|step| (step.state.presence == Presence::Present) != is_present);
                let turn = turn.map_or(0, |at| at + 1);
                let by = by_acts(&act_rows(self.norm, &steps[turn..=turn]));
                let verb = if is_present { "added" } else { "repealed" };
                let amended = if steps.len() > 1 { format!(" In all it changed on {days}.") } else { String::new() };
                format!("{name} was {verb} on {}{by}.{amended}", steps[turn].day)
            }
        };
        comparison.changes = rows(&changes).into();
        Ok(Report { summary, notes, comparison })
    }

    fn unchanged(&self, history: &History, dates: Dates) -> String {
        let (name, to) = (&self.name, dates.to);
        let next = history.steps.iter().find(|step| step.day > to);
        let next = next.map(|step| format!(" Its next change is that of {}.", step.day)).unwrap_or_default();
        let last = history.last_change(to);
        let has_started = self.block.versions.first().is_some_and(|first| first.in_force_from <= to);
        if !has_started || history.on(to).presence == Presence::Absent {
            return format!("{name} did not exist yet on {to}, so there is nothing to compare.{next}");
        }
        let since = match (last, history.on(to).presence) {
            (Some(day), Presence::Repealed) => format!("it had been repealed on {day}"),
            (None, Presence::Repealed) => "it had no text".to_owned(),
            (Some(day), _) => format!("it kept its wording of {day}"),
            (None, _) => "it kept its original wording".to_owned(),
        };
        match dates.from {
            Some(from) => format!("{name} did not change {}: {since}.{next}", Period { from, to }.describe()),
            None => format!("{name} has not changed up to {to}: {since}.{next}"),
        }
    }

    /// What makes this comparison less than sure.
    fn doubts(&self, dates: Dates) -> Vec<String> {
        let mut doubts = Vec::new();
        let first = self.block.versions.first().filter(|first| first.act == self.norm.metadata.id);
        if let Some(first) =
            first.filter(|it| dates.from.is_some_and(|from| from < it.in_force_from && it.in_force_from <= dates.to))
        {
            doubts.push(format!(
                "It came into force on {}, so the comparison starts from that wording.",
                first.in_force_from
            ));
        }
        for version in self.block.versions.iter().skip(1).filter(|version| version.date_is_assumed) {
            let (act, day) = (&version.act, version.in_force_from);
            doubts.push(format!("The BOE gives no usable date for the wording of {act}; {day} is assumed."));
        }
        if self
            .block
            .versions
            .iter()
            .any(|version| matches!(version.section(self.section), Err(NoSection::Repeated(_))))
        {
            doubts.push(
                "In some wordings two lists use that number or letter, so the text around them is compared.".to_owned(),
            );
        }
        if let Some((merged, version)) = self.merged_into.and_then(|block| Some((block, block.latest()?))) {
            doubts.push(format!("The BOE now files it under \"{}\", by {}.", merged.title, version.act));
        }
        if self.block.ended_undated {
            doubts.push("The BOE marks it as having ceased to exist, and gives no date.".to_owned());
        }
        doubts
    }
}

pub(super) fn rows(changes: &[Change]) -> Vec<ChangeRow> {
    let (mut rows, mut table) = (Vec::new(), None);
    for change in changes {
        let (line, change, text) = match change {
            Change::Removed(line) => (line, "removed", line.text.clone()),
            Change::Added(line) => (line, "added", line.text.clone()),
            Change::Reworded(line, redline) => (line, "reworded", redline.marked()),
        };
        let section = line.section.clone();
        let this_table = line.table_head.as_ref().map(|head| (head, &line.section));
        if let Some((head, _)) = this_table.filter(|(head, _)| this_table != table && **head != line.text) {
            rows.push(ChangeRow { section: section.clone(), change: "context", text: head.clone() });
        }
        table = this_table;
        rows.push(ChangeRow { section, change, text });
    }
    rows
}

/// "2 paragraphs reworded and 1 table row added".
fn tally(changes: &[Change]) -> String {
    let kind = |change: &Change| match change {
        Change::Reworded(line, _) => (line.is_row(), 0),
        Change::Added(line) => (line.is_row(), 1),
        Change::Removed(line) => (line.is_row(), 2),
    };
    let mut kinds: Vec<_> = changes.iter().map(kind).collect();
    kinds.sort_unstable();
    list(kinds.chunk_by(PartialEq::eq).map(|alike| {
        let (is_row, verb) = alike[0];
        let noun = if is_row { "table row" } else { "paragraph" };
        format!("{} {}", count(alike.len(), noun), ["reworded", "added", "removed"][verb])
    }))
}

pub(super) fn figures(changes: &[Change]) -> String {
    let mut figures = Vec::new();
    for change in changes {
        let Change::Reworded(_, redline) = change else { continue };
        for (old, new) in redline.figures() {
            let said = format!("\"{old}\" became \"{new}\"");
            if figures.len() < MOST_FIGURES && !figures.contains(&said) {
                figures.push(said);
            }
        }
    }
    if figures.is_empty() { String::new() } else { format!(" Among the changes, {}.", list(figures)) }
}

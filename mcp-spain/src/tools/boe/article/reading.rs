//! What an article or section said on a day, and where that wording stands in its history.

use std::collections::HashSet;

use jiff::civil::Date;
use mcp_common::text::{list, truncate};
use mcp_common::{Error, Result};

use crate::model::norm::{Block, Located, NoSection, Norm, Section, SectionPath, Standing, Version, comparable_text};

pub(super) struct Reading<'a> {
    pub norm: &'a Norm,
    pub located: Located<'a>,
    pub date: Date,
    pub today: Date,
    pub state: State,
    /// The version that applies or, if none does, the nearest that has the section.
    pub version: &'a Version,
    pub section: Section,
    /// The section asked for is one of two with that name, so `section` is the one that holds both.
    pub is_widened: bool,
    pub history: Vec<Step<'a>>,
    /// The provision of the repealing act that keeps it in force.
    pub saved_by: Option<String>,
    /// The place of `version` in `history`.
    at: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    Worded,
    /// Only a mark such as "(Derogado)" is left.
    Repealed,
    /// It first existed on that later day.
    NotYet(Date),
    /// It was dropped on that earlier day, with no mark in its place.
    Ended(Date),
}

pub(super) struct Step<'a> {
    pub from: Date,
    pub version: &'a Version,
    /// Whether the words asked for differ from those of the step before.
    pub changed: bool,
}

impl<'a> Reading<'a> {
    pub(super) fn new(norm: &'a Norm, located: Located<'a>, date: Date, today: Date) -> Result<Self> {
        let block = located.block;
        let standing = block.standing_on(date);
        let standing = standing.ok_or_else(|| Error::caller(format!("The BOE has no text for {}.", block.title)))?;
        let history = history(block, &located.section);
        let current = history.iter().rposition(|step| step.from <= date).unwrap_or(0);
        let find = |at: usize| history[at].version.section(&located.section);

        let mut state = match standing {
            Standing::NotYet(_) => State::NotYet(history[0].from),
            Standing::Ended(version, day) if !version.is_repealed() => State::Ended(day),
            Standing::Ended(..) | Standing::Worded(_) => State::Worded,
        };
        let (mut at, mut is_widened) = (current, false);
        let section = match find(current) {
            Ok(section) => section,
            Err(NoSection::Repeated(wider)) => {
                is_widened = true;
                wider
            }
            Err(NoSection::Missing(wider, _)) if history[current].version.is_repealed_in(&wider) => wider,
            Err(NoSection::Missing(wider, names)) => {
                let mut others = (0..current).rev().chain(current..history.len());
                let found = others.find_map(|at| Some((at, find(at).ok()?)));
                let (other, section) = found.ok_or_else(|| no_such_section(&located, &wider, &names))?;
                at = other;
                state = if at < current { State::Ended(history[at + 1].from) } else { State::NotYet(history[at].from) };
                section
            }
        };
        let version = history[at].version;
        if state == State::Worded && version.is_repealed_in(&section) {
            state = State::Repealed;
        }
        Ok(Self { norm, located, date, today, state, version, section, is_widened, history, saved_by: None, at })
    }

    /// "Artículo 48.4".
    pub(super) fn name(&self) -> String {
        let block = self.located.block;
        let title = match block.title.trim_end_matches('.') {
            _ if block.kind == "preambulo" => "Preámbulo",
            "" => "its text",
            title => title,
        };
        if self.section.name.is_empty() { title.to_owned() } else { format!("{title}.{}", self.section.name) }
    }

    /// The step that gave the words shown. Later ones may have changed only other sections, or notes.
    pub(super) fn origin(&self) -> &Step<'a> {
        self.history[..=self.at].iter().rfind(|step| step.changed).unwrap_or(&self.history[0])
    }

    pub(super) fn current(&self) -> &Step<'a> {
        &self.history[self.at]
    }

    pub(super) fn earlier(&self) -> &[Step<'a>] {
        &self.history[..self.at]
    }

    /// The paragraphs of the version before that this one no longer has.
    pub(super) fn replaced(&self) -> Vec<&'a str> {
        let Some(before) = self.earlier().last().map(|step| step.version) else { return Vec::new() };
        let Ok(section) = before.section(&self.located.section) else { return Vec::new() };
        let kept: HashSet<String> = self.version.paragraphs[self.section.paragraphs.clone()]
            .iter()
            .map(|text| comparable_text([text]))
            .collect();
        let gone =
            before.paragraphs[section.paragraphs].iter().filter(|text| !kept.contains(&comparable_text([*text])));
        gone.map(String::as_str).collect()
    }

    pub(super) fn later(&self) -> &[Step<'a>] {
        &self.history[self.at + 1..]
    }

    /// The last day of the words shown, if they have one.
    pub(super) fn last_day(&self) -> Option<Date> {
        let next = self.later().iter().find(|step| step.changed).map(|step| step.from);
        next.or(self.located.block.ended.filter(|_| !self.version.is_repealed()))?.yesterday().ok()
    }

    /// Changes that are published and, as of today, not yet in force.
    pub(super) fn pending(&self) -> impl Iterator<Item = &Step<'a>> {
        self.later().iter().filter(|step| step.changed && step.from > self.today)
    }
}

fn history<'a>(block: &'a Block, path: &SectionPath) -> Vec<Step<'a>> {
    let words = |version: &Version| {
        let section = match version.section(path) {
            Ok(section) | Err(NoSection::Repeated(section)) => section,
            Err(NoSection::Missing(wider, _)) => Some(wider).filter(|wider| version.is_repealed_in(wider))?,
        };
        let heading = version.heading.iter().filter(|_| section.name.is_empty());
        Some(comparable_text(heading.chain(&version.paragraphs[section.paragraphs])))
    };
    let mut before = None;
    let steps = block.timeline().into_iter().map(|(from, version)| {
        let now = words(version);
        let changed = now != before;
        before = now;
        Step { from, version, changed }
    });
    steps.collect()
}

fn no_such_section(located: &Located, wider: &Section, names: &[String]) -> Error {
    let inside = if wider.name.is_empty() { "It".to_owned() } else { format!("Section {}", wider.name) };
    let has = if names.is_empty() { "no numbered sections".to_owned() } else { list(names) };
    Error::caller(format!(
        "`article`: {} has no section {} in any of its wordings. {inside} has {}. Leave the section out to read it whole.",
        located.block.title,
        located.section,
        truncate(&has, 400)
    ))
}

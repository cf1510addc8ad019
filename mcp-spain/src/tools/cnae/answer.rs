//! The answer about one code.

use mcp_common::{Answer, Error, Result, Table, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::matches::Match;
use super::meaning::{Namesake, namesake};
use crate::sources::cnae::{Activity, Tables, Typed, Version, level};

const TITLES_IN_SUMMARY: usize = 3;

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Report {
    /// Of `code`, `parents`, `children` and `matches`.
    pub(super) version: Version,
    code: Option<String>,
    level: Option<&'static str>,
    title: Option<String>,
    /// Whether the same code means something else in the other version.
    changed_meaning: Option<bool>,
    parents: Table<Row>,
    children: Table<Row>,
    in_cnae_2025: Table<Row>,
    in_cnae_2009: Table<Row>,
    pub(super) matches: Table<Match>,
}

impl Report {
    pub(super) fn of_matches(version: Version, matches: Table<Match>) -> Self {
        Self { version, matches, ..Self::default() }
    }

    /// The one list of an answer about a code that may be long.
    pub(super) fn longest_list(&mut self) -> &mut Vec<Row> {
        match (self.code.is_some(), self.version) {
            (false, _) => &mut self.children,
            (true, Version::Of2009) => &mut self.in_cnae_2025,
            (true, Version::Of2025) => &mut self.in_cnae_2009,
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Row {
    code: String,
    title: String,
}

fn rows<'a>(activities: impl IntoIterator<Item = &'a Activity>) -> Table<Row> {
    activities.into_iter().map(|activity| Row { code: activity.code.clone(), title: activity.title.clone() }).collect()
}

pub(super) fn sections(tables: &Tables, version: Version) -> Answer<Report> {
    let children = rows(tables.all(version).filter(|activity| activity.code.len() == 1));
    let summary = format!("{version} has {} sections. Give one as `code`, or search with `query`.", children.len());
    Answer::new(summary, Report { version, children, ..Report::default() })
}

pub(super) fn look_up(tables: &Tables, typed: &Typed, asked: Option<Version>) -> Result<Answer<Report>> {
    let version = asked.or_else(|| version_of_section(tables, typed)).unwrap_or_default();
    let mut readings = typed
        .readings
        .iter()
        .filter_map(|code| tables.get(version, code).or_else(|| tables.get(version.other(), code)));
    let activity = readings.next().ok_or_else(|| unknown(tables, version, typed))?;
    let Activity { code, title, .. } = activity;
    let (equivalents, namesake) = (tables.equivalents(activity), namesake(tables, activity));

    let mut sentences = Vec::new();
    if activity.version != version {
        sentences.push(format!("{code} does not exist in {version}."));
    }
    sentences.push(format!("{} {} {code} is \"{title}\".", activity.version, level(code)));
    sentences.push(mapping(activity, &equivalents));
    sentences.extend(namesake.as_ref().map(warning));

    let mut notes = Vec::new();
    if typed.readings.first() != Some(code) {
        notes.push(format!("Read as {code}, with the zero that spreadsheets drop. An IAE heading is not a CNAE code."));
    }
    notes.extend(readings.map(|other| {
        format!("If a zero was dropped, this is {} {} {}.", other.version, level(&other.code), named(other))
    }));
    if let (Some(letter), Some(section)) = (&typed.section, activity.section())
        && *letter != section
    {
        notes.push(format!("In {}, {code} is in section {section}, not {letter}.", activity.version));
    }
    if equivalents.len() > 1 {
        notes.push("INE names no preferred equivalent: choose by what the business does.".to_owned());
    }

    let mut report = Report {
        version: activity.version,
        code: Some(code.clone()),
        level: Some(level(code)),
        title: Some(title.clone()),
        changed_meaning: namesake.map(|_| true),
        parents: rows(tables.parents(activity)),
        children: rows(tables.children(activity)),
        ..Report::default()
    };
    report.longest_list().append(&mut rows(equivalents));
    Ok(Answer::new(sentences.join(" "), report).notes(notes))
}

/// The letters moved between versions, so `J6391` can only be of 2009.
fn version_of_section(tables: &Tables, typed: &Typed) -> Option<Version> {
    let (letter, code) = (typed.section.as_ref()?, typed.readings.first()?);
    [Version::Of2025, Version::Of2009]
        .into_iter()
        .find(|&version| tables.get(version, code).and_then(Activity::section).as_ref() == Some(letter))
}

pub(super) fn named(activity: &Activity) -> String {
    format!("{} \"{}\"", activity.code, activity.title)
}

fn mapping(activity: &Activity, equivalents: &[&Activity]) -> String {
    let other = activity.version.other();
    let verb = if other == Version::Of2025 { "becomes" } else { "comes from" };
    match equivalents {
        [only] if only.code == activity.code => format!("In {other} it is also {}.", only.code),
        few if few.len() <= TITLES_IN_SUMMARY => {
            format!("It {verb} {other} {}.", text::list(few.iter().map(|equivalent| named(equivalent))))
        }
        many => format!("It {verb} {} codes of {other}: {}.", many.len(), text::list(&activity.equivalents)),
    }
}

pub(super) fn warning(namesake: &Namesake) -> String {
    let Activity { version, code, title, equivalents } = namesake.activity;
    let extent = if namesake.overlaps {
        "which overlaps it only in part".to_owned()
    } else {
        format!("which corresponds to {} in {}", text::list(equivalents), version.other())
    };
    format!("Warning: {code} changed meaning: in {version} the same code is \"{title}\", {extent}.")
}

fn unknown(tables: &Tables, version: Version, typed: &Typed) -> Error {
    let code = typed.readings.first().map_or("", String::as_str);
    let nearest = (2..code.len()).rev().find_map(|length| tables.get(version, &code[..length]));
    let nearby = nearest.map(|parent| {
        let children = text::list(tables.children(parent).into_iter().map(|child| &child.code));
        format!(" {version} {} {} has {children}.", level(&parent.code), named(parent))
    });
    Error::caller(format!(
        "{code} is not a code of CNAE-2025 or CNAE-2009.{} An IAE heading (epígrafe) is from another list: describe the \
         activity in `query`.",
        nearby.unwrap_or_default()
    ))
}

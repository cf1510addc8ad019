//! Turns the summaries of some days into the answer to a search.

use jiff::civil::Date;
use mcp_common::text::{count, list};
use mcp_common::{Answer, Error, Paging, Result, Table};
use schemars::JsonSchema;
use serde::Serialize;

use super::days::Days;
use super::filters::Filters;
use super::hints::{departments_named, hints, matched_by_filing};
use super::period::Period;
use crate::sources::boe::gazette::{Gazette, Item};
use crate::tools::boe::document::Fit;

/// Up to this many issues or matches are named in the summary.
const MOST_NAMED: usize = 3;
/// A list of up to this many items comes whole: a second call would cost more than the rest of it.
const SHORT_LIST: usize = 20;

/// A question, with its arguments understood.
pub(super) struct Search {
    pub(super) gazette: Gazette,
    pub(super) period: Period,
    pub(super) today: Date,
    pub(super) filters: Filters,
}

#[derive(Default, JsonSchema, Serialize)]
pub(super) struct Findings {
    /// In the days that were read.
    pub(super) item_count: usize,
    pub(super) issue_count: usize,
    /// Items that pass the query and filters, if any is given.
    pub(super) match_count: Option<usize>,
    pub(super) days_not_fetched: Vec<String>,
    /// Counts the matches, or in an overview every item.
    pub(super) sections: Table<SectionRow>,
    pub(super) items: Table<ItemRow>,
    /// In place of `items`, with `company` or `province`.
    pub(super) entries: Table<EntryRow>,
}

#[derive(JsonSchema, Serialize)]
pub(super) struct SectionRow {
    section: String,
    name: String,
    item_count: usize,
}

#[derive(JsonSchema, Serialize)]
pub(super) struct ItemRow {
    id: String,
    date: String,
    section: String,
    /// The department or, in the BORME, the kind of notice.
    filed_under: Option<String>,
    title: String,
}

/// A registry entry, or a notice of section C.
#[derive(JsonSchema, Serialize)]
pub(super) struct EntryRow {
    pub(super) id: String,
    pub(super) date: String,
    /// The province, or the kind of notice.
    pub(super) filed_under: Option<String>,
    pub(super) number: Option<u32>,
    pub(super) company: String,
    pub(super) fit: Option<Fit>,
    /// A notice has none here: get_boe_document gives its text.
    pub(super) acts: Option<String>,
}

impl Search {
    pub(super) fn new(gazette: Gazette, period: Period, filters: Filters, today: Date) -> Result<Self> {
        if gazette == Gazette::Borme && filters.department.is_some() {
            return Err(Error::caller(
                "`department`: the BORME has none. Use `heading` for a kind of notice, such as \
                 \"fusiones\", or `company` and `province`.",
            ));
        }
        Ok(Self { gazette, period, today, filters })
    }

    pub(super) fn answer(&self, days: &Days, paging: &Paging) -> Result<Answer<Findings>> {
        let all = days.items();
        let (mut summary, mut notes) = (Vec::new(), self.period.notes.clone());
        if let Some((day, error)) = days.first_failure() {
            if all.is_empty() {
                return Err(self.nothing_searched(days, error.clone()));
            }
            summary.push(format!("Incomplete: {}.", self.lost_days(days)));
            notes.push(format!("For {day}: {error}"));
        }

        let asked = self.filters.describe();
        let matches: Vec<_> = all.iter().copied().filter(|it| self.filters.keep(it.1)).collect();
        let mut listed = matches.clone();
        listed.sort_by_cached_key(|(_, item)| !self.filters.keep_title(item));
        if asked.is_none() {
            listed.retain(|(_, item)| item.filing.section.code == self.leading_section().0);
        }

        let absences = days.absences(self.gazette, self.today);
        if all.is_empty() {
            summary.extend(absences);
        } else {
            let published = self.published(days, all.len());
            summary.push(match &asked {
                Some(asked) => format!("{} [{asked}] among the {published}.", matching(&matches)),
                None => format!("There are {published}. {}", self.leading(listed.len())),
            });
            summary.extend(matched_by_filing(&self.filters, &matches));
            summary.extend(departments_named(&self.filters, &all));
            summary.extend(self.titles_only_caveat(&all));
            notes.extend(absences);
            notes.extend(hints(&self.filters, &all, matches.len()));
        }
        if !listed.is_empty() {
            let slug = self.gazette.slug();
            notes.push(format!(
                "get_boe_document reads an item. Each is at https://www.boe.es/diario_{slug}/txt.php?id=<id>"
            ));
        }

        // One day's general provisions are read whole, however many.
        let is_day_overview = asked.is_none() && self.gazette == Gazette::Boe && days.0.len() == 1;
        let is_whole = is_day_overview || listed.len() <= SHORT_LIST;
        let findings = Findings {
            item_count: all.len(),
            issue_count: days.issues().len(),
            match_count: asked.is_some().then_some(matches.len()),
            days_not_fetched: days.failed().iter().map(Date::to_string).collect(),
            sections: section_rows(&matches),
            items: listed.into_iter().map(item_row).collect(),
            entries: Table::default(),
        };
        let answer = Answer::new(summary.join(" "), findings).notes(notes);
        if is_whole {
            answer.paged_whole(paging, |findings| &mut findings.items)
        } else {
            answer.paged(paging, |findings| &mut findings.items)
        }
    }

    fn lost_days(&self, days: &Days) -> String {
        format!("the {} of {} could not be fetched", self.gazette, list(days.failed()))
    }

    /// With no gazette read and a day lost, any answer would pass for "nothing found".
    fn nothing_searched(&self, days: &Days, error: Error) -> Error {
        let error = error.with_context(format!("Nothing was searched: {}.", self.lost_days(days)));
        days.absences(self.gazette, self.today).into_iter().fold(error, Error::with_context)
    }

    /// "419 items in 2 issues (nos. 66 and 67) of the BOE on 2020-03-14"
    fn published(&self, days: &Days, items: usize) -> String {
        let issues = days.issues();
        let numbers = match issues.len() {
            1 => format!(" (no. {})", list(&issues)),
            2..=MOST_NAMED => format!(" (nos. {})", list(&issues)),
            _ => String::new(),
        };
        let when = if days.failed().is_empty() { "" } else { "that could be read " };
        let (items, issues) = (count(items, "item"), count(issues.len(), "issue"));
        format!("{items} in {issues}{numbers} of the {} {when}{}", self.gazette, self.period)
    }

    /// The code of the section that an overview lists, and what one of its items is.
    fn leading_section(&self) -> (&'static str, &'static str) {
        match self.gazette {
            Gazette::Boe => ("1", "general provision"),
            Gazette::Borme => ("C", "company notice"),
        }
    }

    fn leading(&self, listed: usize) -> String {
        match (self.leading_section(), listed) {
            ((code, noun), 0) => format!("None is a {noun} (section {code})."),
            ((code, noun), _) => format!("This lists the {} of section {code}.", count(listed, noun)),
        }
    }

    /// The BORME's titles hide most companies, so a count of matches alone would mislead.
    fn titles_only_caveat(&self, all: &[(Date, &Item)]) -> Option<String> {
        let is_province = |(_, item): &(Date, &Item)| {
            ["A", "B"].contains(&item.filing.section.code.as_str()) && self.filters.keep_filing(&item.filing)
        };
        (self.filters.query.is_some() && all.iter().any(is_province)).then(|| {
            "Registry acts (sections A and B) are titled only by province, so the companies in \
             them were not searched: use `company` and `province`."
                .to_owned()
        })
    }
}

fn matching(matches: &[(Date, &Item)]) -> String {
    let ids = || list(matches.iter().map(|(_, item)| &item.id));
    match matches.len() {
        0 => "No item matches".to_owned(),
        1 => format!("1 item ({}) matches", ids()),
        few @ 2..=MOST_NAMED => format!("{few} items ({}) match", ids()),
        many => format!("{many} items match"),
    }
}

/// `items` come in order of section.
fn section_rows(items: &[(Date, &Item)]) -> Table<SectionRow> {
    let sections = items.chunk_by(|a, b| a.1.filing.section.code == b.1.filing.section.code);
    sections
        .map(|items| {
            let label = items[0].1.filing.section.clone();
            SectionRow { section: label.code, name: label.name, item_count: items.len() }
        })
        .collect()
}

fn item_row((date, item): (Date, &Item)) -> ItemRow {
    let department = item.filing.department.as_ref().map(|label| &label.name);
    ItemRow {
        id: item.id.clone(),
        date: date.to_string(),
        section: item.filing.section.code.clone(),
        filed_under: department.or(item.filing.heading.as_ref()).cloned(),
        title: item.title.clone(),
    }
}

//! Turns the lists and notices that were read into the answer to a search by company or province.

use std::cmp::Reverse;

use jiff::civil::Date;
use mcp_common::text::{count, list, truncate};
use mcp_common::{Answer, Error, Paging, Result};

use super::search::{CompanySearch, List};
use crate::sources::boe::gazette::Item;
use crate::tools::boe::document::{Fit, entries, verdict};
use crate::tools::boe::gazette::answer::{EntryRow, Findings};
use crate::tools::boe::gazette::days::Days;

/// Up to this many unread lists are named by id; more, by day.
const MOST_NAMED: usize = 5;
const ASK_FOR_PROVINCE: &str = "Registry acts (section A), where most companies appear, were not searched: give \
    `province`, that of the registered office, or a single day, for which every province is read.";

/// What a search read, and what it did not.
struct Reading<'a> {
    company_search: &'a CompanySearch,
    days: &'a Days,
    lists: &'a [List],
    notices: Vec<(Date, &'a Item)>,
    /// The ids of lists within the question that were not asked for.
    skipped: Vec<&'a str>,
}

impl CompanySearch {
    pub(in crate::tools::boe::gazette) fn answer(
        &self,
        days: &Days,
        lists: &[List],
        paging: &Paging,
    ) -> Result<Answer<Findings>> {
        let (notices, others): (Vec<_>, Vec<_>) =
            days.items().into_iter().partition(|(_, item)| self.searches_notice(item));
        let skipped = others.iter().filter(|(_, item)| self.list_id(item).is_some() && !self.reads(item));
        let skipped = skipped.map(|(_, item)| item.id.as_str()).collect();
        Reading { company_search: self, days, lists, notices, skipped }.answer(paging)
    }
}

impl Reading<'_> {
    fn answer(&self, paging: &Paging) -> Result<Answer<Findings>> {
        let search = &self.company_search.search;
        let mut rows = self.rows();
        let outcome = self.outcome(&rows);
        rows.retain(|row| row.fit != Some(Fit::NearMiss));
        if rows.is_empty() {
            self.fail_if_nothing_was_read()?;
        }

        let (mut summary, mut notes) = (Vec::new(), search.period.notes.clone());
        if let Some(error) = self.first_failure() {
            summary.push(format!("Incomplete: {}.", self.lost()));
            notes.push(format!("{error} What was read is cached, so the same call again goes on from there."));
        }
        if self.lacks_province() {
            summary.push(format!("Incomplete. {ASK_FOR_PROVINCE}"));
        }
        let absences = self.days.absences(search.gazette, search.today);
        if self.days.issues().is_empty() {
            summary.extend(absences);
        } else {
            summary.push(outcome);
            summary.extend(self.why_no_lists());
            summary.extend(rows.first().filter(|row| row.fit == Some(Fit::SameName)).map(latest));
            notes.extend(absences);
        }
        notes.extend(self.unsearched(rows.is_empty()));

        let findings = Findings {
            item_count: self.entries_searched() + self.notices.len(),
            issue_count: self.days.issues().len(),
            match_count: Some(rows.len()),
            days_not_fetched: self.lost_days().iter().map(Date::to_string).collect(),
            entries: rows.into(),
            ..Findings::default()
        };
        Answer::new(summary.join(" "), findings).notes(notes).paged(paging, |findings| &mut findings.entries)
    }

    /// Best fit first, and then newest first.
    fn rows(&self) -> Vec<EntryRow> {
        let entries = self.lists.iter().flat_map(|list| {
            list.outcome.iter().flat_map(|sifted| &sifted.kept).map(|(fit, entry)| EntryRow {
                id: list.id.to_string(),
                date: list.day.to_string(),
                filed_under: Some(list.province.clone()),
                number: entry.number,
                company: entry.company.clone(),
                fit: *fit,
                acts: Some(entry.acts.clone()),
            })
        });
        let notices = self.notices.iter().filter_map(|(day, item)| {
            Some(EntryRow {
                fit: Some(self.company_search.fit_notice(item)?),
                id: item.id.clone(),
                date: day.to_string(),
                filed_under: item.filing.heading.clone(),
                number: None,
                company: item.title.clone(),
                acts: None,
            })
        });
        let mut rows: Vec<_> = entries.chain(notices).collect();
        // A company's entries of one day are numbered in the order of their registration.
        rows.sort_by_cached_key(|row| (row.fit, Reverse((row.date.clone(), row.fit.and(row.number)))));
        rows
    }

    /// "Among 812 entries of Madrid and 28 notices in the BORME on 2024-03-01, 1 is under the name "Luna"."
    fn outcome(&self, rows: &[EntryRow]) -> String {
        let CompanySearch { search, company, province } = self.company_search;
        let place = province.map_or_else(|| count(self.lists_read(), "province"), |province| province.name.to_owned());
        let mut searched = Vec::new();
        if self.lists_read() > 0 || company.is_none() {
            searched.push(format!("{} of {place}", entries(self.entries_searched())));
        }
        if company.is_some() && (searched.is_empty() || !self.notices.is_empty()) {
            searched.push(format!("the titles of {} (section C)", count(self.notices.len(), "notice")));
        }
        let read = if self.first_failure().is_some() { "that could be read " } else { "" };
        let searched = format!("{} {read}in the BORME {}", list(searched), search.period);
        let filters = search.filters.describe().map(|filters| format!(" [{filters}]")).unwrap_or_default();
        match company {
            Some(company) => {
                let found = rows.iter().filter_map(|row| Some((row.fit?, row.company.as_str())));
                format!("Among {searched}{filters}, {}", verdict(company, found))
            }
            None if filters.is_empty() => format!("Found {searched}."),
            None => format!("Found {}{filters} among {searched}.", entries(rows.len())),
        }
    }

    /// With no match and no list read, any answer would pass for "nothing found".
    fn fail_if_nothing_was_read(&self) -> Result<()> {
        if self.lacks_province() {
            return Err(Error::caller(format!(
                "{ASK_FOR_PROVINCE} No title of the notices (section C) that were read names it."
            )));
        }
        let nothing_was_read = self.lists_read() == 0 && (!self.lists.is_empty() || self.days.issues().is_empty());
        match self.first_failure().filter(|_| nothing_was_read).cloned() {
            Some(error) => Err(error.with_context(format!("No registry act was searched: {}.", self.lost()))),
            None => Ok(()),
        }
    }

    fn why_no_lists(&self) -> Option<String> {
        let CompanySearch { search, province, .. } = self.company_search;
        if search.filters.selects_only_notices() {
            return Some("Registry acts (section A) were not searched: the filters leave them out.".to_owned());
        }
        let province = province.filter(|_| self.lists.is_empty())?;
        Some(format!("The issues that were read have no list for {}.", province.name))
    }

    fn unsearched(&self, found_nothing: bool) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.skipped.is_empty() && !self.lacks_province() {
            let lists = count(self.skipped.len(), "list");
            notes.push(format!("Section B (other registry acts) was not searched: section=B reads its {lists}."));
        }
        if found_nothing && self.company_search.company.is_some() {
            notes.push(
                "A company is listed by its registered name, in the province of its registered office, and only on \
                 days when an act of its is published. date_from and date_to take up to 31 days."
                    .to_owned(),
            );
        }
        notes
    }

    fn lacks_province(&self) -> bool {
        !self.company_search.can_read_lists() && !self.skipped.is_empty()
    }

    fn lists_read(&self) -> usize {
        self.lists.iter().filter(|list| list.outcome.is_ok()).count()
    }

    fn entries_searched(&self) -> usize {
        self.lists.iter().flat_map(|list| &list.outcome).map(|sifted| sifted.searched).sum()
    }

    fn unread_lists(&self) -> Vec<&List> {
        self.lists.iter().filter(|list| list.outcome.is_err()).collect()
    }

    fn first_failure(&self) -> Option<&Error> {
        let of_list = self.lists.iter().find_map(|list| list.outcome.as_ref().err());
        of_list.or(self.days.first_failure().map(|(_, error)| error))
    }

    fn lost_days(&self) -> Vec<Date> {
        let mut days = self.days.failed();
        days.extend(self.unread_lists().iter().map(|list| list.day));
        days.sort_unstable();
        days.dedup();
        days
    }

    fn lost(&self) -> String {
        let (days, unread) = (self.days.failed(), self.unread_lists());
        let mut lost = Vec::from_iter((!days.is_empty()).then(|| format!("the BORME of {}", list(&days))));
        match &unread[..] {
            few if few.len() <= MOST_NAMED => {
                lost.extend(few.iter().map(|list| format!("{} ({} of {})", list.id, list.province, list.day)));
            }
            many if self.company_search.province.is_some() => {
                lost.push(format!("the province's lists of {}", list(many.iter().rev().map(|list| list.day))));
            }
            many => lost.push(format!("the lists of {}", list(many.iter().map(|list| &list.province)))),
        }
        format!("{} could not be read", list(lost))
    }
}

fn latest(row: &EntryRow) -> String {
    let what = row.acts.as_deref().or(row.filed_under.as_deref()).unwrap_or_default();
    format!("Latest, on {} ({}): {}", row.date, row.id, truncate(what, 120))
}

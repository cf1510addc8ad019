//! Which items of a summary the caller wants.

use super::query::Query;
use crate::sources::boe::gazette::{Filing, Item};

/// Every filter that is set must hold.
#[derive(Default)]
pub(super) struct Filters {
    pub(super) query: Option<Query>,
    /// Section codes; none means all.
    pub(super) sections: Vec<&'static str>,
    pub(super) department: Option<Query>,
    pub(super) heading: Option<Query>,
}

impl Filters {
    pub(super) fn keep(&self, item: &Item) -> bool {
        // "Oposiciones" is the name of a section and "fusiones" of a heading, but of hardly any title.
        let labels = [item.filing.section_subject(), item.filing.heading.as_deref().unwrap_or_default()];
        self.keep_filing(&item.filing) && self.query.as_ref().is_none_or(|q| q.matches_labelled(&item.title, &labels))
    }

    /// Whether the query holds without help from the item's section or heading.
    pub(super) fn keep_title(&self, item: &Item) -> bool {
        self.query.as_ref().is_none_or(|query| query.matches(&item.title))
    }

    /// Whether everything but the query holds.
    pub(super) fn keep_filing(&self, filing: &Filing) -> bool {
        self.keep_section(filing) && self.keep_department(filing) && self.keep_heading(filing)
    }

    pub(super) fn keep_section(&self, filing: &Filing) -> bool {
        self.sections.is_empty() || self.sections.contains(&filing.section.code.as_str())
    }

    /// A department is given by words of its name, or by the BOE's code for it.
    pub(super) fn keep_department(&self, filing: &Filing) -> bool {
        self.department.as_ref().is_none_or(|wanted| {
            let found = filing.department.as_ref();
            found.is_some_and(|label| wanted.matches(&format!("{} {}", label.name, label.code)))
        })
    }

    pub(super) fn keep_heading(&self, filing: &Filing) -> bool {
        let heading = filing.heading.as_deref().unwrap_or_default();
        self.heading.as_ref().is_none_or(|wanted| wanted.matches(heading))
    }

    /// In the BORME, only section C has headings.
    pub(super) fn selects_only_notices(&self) -> bool {
        self.heading.is_some() || self.sections == ["C"]
    }

    /// How many of the words asked of a department or heading are in `name`. Ministries are often
    /// renamed, and keep only some of theirs.
    pub(super) fn shared_word_count(&self, name: &str) -> usize {
        let conditions = self.department.iter().chain(&self.heading).flat_map(Query::conditions);
        conditions.filter(|condition| condition.matches(name)).count()
    }

    /// The filters as they were understood, or nothing if none is set.
    pub(super) fn describe(&self) -> Option<String> {
        let sections = (!self.sections.is_empty()).then(|| self.sections.join(", "));
        let described: Vec<_> = [
            ("query", self.query.as_ref().map(Query::to_string)),
            ("section", sections),
            ("department", self.department.as_ref().map(Query::to_string)),
            ("heading", self.heading.as_ref().map(Query::to_string)),
        ]
        .into_iter()
        .filter_map(|(name, value)| Some(format!("{name}: {}", value?)))
        .collect();
        (!described.is_empty()).then(|| described.join("; "))
    }
}

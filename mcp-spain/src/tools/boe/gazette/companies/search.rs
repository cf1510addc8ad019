//! Which of the BORME's lists a search must read, and which entries and notices it keeps.

use jiff::civil::Date;
use mcp_common::Result;

use crate::model::places::Province;
use crate::sources::boe::document::{DocumentId, Entry};
use crate::sources::boe::gazette::Item;
use crate::tools::boe::document::{Company, Fit};
use crate::tools::boe::gazette::answer::Search;

/// A search with a company, a province or both.
pub(in crate::tools::boe::gazette) struct CompanySearch {
    pub(in crate::tools::boe::gazette) search: Search,
    pub(in crate::tools::boe::gazette) company: Option<Company>,
    pub(in crate::tools::boe::gazette) province: Option<Province>,
}

/// One province's list of one day, and what came of reading it.
pub(in crate::tools::boe::gazette) struct List {
    pub(super) day: Date,
    pub(super) id: DocumentId,
    pub(super) province: String,
    pub(super) outcome: Result<ListMatches>,
}

pub(super) struct ListMatches {
    pub(super) searched: usize,
    pub(super) kept: Vec<Kept>,
}

/// An entry, with its fit if a company was asked for.
pub(super) type Kept = (Option<Fit>, Entry);

impl CompanySearch {
    /// Every province of one day fits the deadline, and so does one province for a month. More does not.
    pub(super) fn can_read_lists(&self) -> bool {
        self.province.is_some() || self.search.period.days().len() == 1
    }

    /// The item's id, if it is a list within the question.
    pub(super) fn list_id(&self, item: &Item) -> Option<DocumentId> {
        let is_asked =
            self.search.filters.keep_filing(&item.filing) && self.province.is_none_or(|own| own.owns(&item.id));
        DocumentId::find(&item.id).ok()?.filter(|id| is_asked && id.is_province_list())
    }

    /// Section B would double the requests, so it is read only when it is asked for.
    pub(super) fn reads(&self, item: &Item) -> bool {
        self.can_read_lists() && (item.filing.section.code == "A" || !self.search.filters.sections.is_empty())
    }

    /// Notices are not filed by province, so only a company selects them.
    pub(super) fn searches_notice(&self, item: &Item) -> bool {
        self.company.is_some() && item.filing.section.code == "C" && self.search.filters.keep_filing(&item.filing)
    }

    pub(super) fn fit_notice(&self, item: &Item) -> Option<Fit> {
        self.company.as_ref()?.fit_title(&item.title).filter(|_| self.search.filters.keep(item))
    }

    pub(super) fn match_entries(&self, entries: &[Entry]) -> ListMatches {
        let keep = |entry: &Entry| {
            let fit = match &self.company {
                Some(company) => Some(company.fit_entry(entry)?),
                None => None,
            };
            let query = self.search.filters.query.as_ref();
            query
                .is_none_or(|query| query.matches(&format!("{}. {}", entry.company, entry.acts)))
                .then(|| (fit, entry.clone()))
        };
        ListMatches { searched: entries.len(), kept: entries.iter().filter_map(keep).collect() }
    }
}

//! Searches the BORME by company and province. Its summaries name only provinces, so their lists are read.

mod answer;
mod load;
mod search;

pub(super) use load::company_lists;
pub(super) use search::CompanySearch;

//! Searches the BORME by company and province. Its summaries name only provinces, so their lists are read.

mod client;
mod report;
mod wanted;

pub(super) use report::EntryRow;
pub(super) use wanted::Wanted;

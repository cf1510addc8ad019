//! Searches the BORME by company and province. Its summaries name only provinces, so their lists are read.

mod client;
mod provinces;
mod report;
mod wanted;

pub(super) use provinces::Province;
pub(super) use report::EntryRow;
pub(super) use wanted::Wanted;

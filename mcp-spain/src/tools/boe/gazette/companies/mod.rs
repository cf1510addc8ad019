//! Searches the BORME by company and province. Its summaries name only provinces, so their lists are read.

mod answer;
mod load;
mod wanted;

pub(super) use answer::EntryRow;
pub(super) use wanted::Wanted;

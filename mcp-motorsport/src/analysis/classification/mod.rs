//! A session's classification, the same whichever source it came from.

mod elimination;
pub(crate) mod entries;
pub(crate) mod load;
mod model;

pub(crate) use elimination::Exit;
pub(crate) use entries::race_entry;
pub(crate) use model::{Classification, Entry, Gap, entries_of, shared_places};

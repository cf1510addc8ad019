//! The classification of any session since 1950, from whichever source has it.

mod answer;
mod cut;
mod load;
mod model;
mod outcome;
pub(crate) mod round;
mod sources;
mod summary;
mod tools;

pub(crate) use model::{entries_of, shared_places};
pub(crate) use outcome::Outcome;
pub(crate) use sources::race_entry;
pub(crate) use tools::toolset;

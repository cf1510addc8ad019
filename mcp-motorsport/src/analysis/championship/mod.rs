//! How far a championship had got, and who can still win it.

mod load;
pub(crate) mod scoring;
pub(crate) mod title;

pub(crate) use load::{Season, season, this_year};

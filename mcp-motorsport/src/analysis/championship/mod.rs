//! How far a championship had got, and who can still win it.

mod load;

pub(crate) use load::{Season, season, season_in, this_year};

//! Championship tables, and the fight for the title.

mod answer;
mod load;
mod scoring;
mod table;
mod title;
mod tools;

pub(crate) use load::{Season, season, this_year};
pub(crate) use table::{Kind, Standing, in_points};
pub(crate) use tools::{Tools, toolset};

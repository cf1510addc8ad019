//! A season's calendar, in the caller's time zone.

mod answer;
mod load;
mod season;
mod zone;

pub(crate) use answer::{Schedule, answer};
pub(crate) use load::load;
pub(crate) use zone::time_zone;

//! A season's calendar, in the caller's time zone.

mod answer;
mod load;
mod season;
mod tools;

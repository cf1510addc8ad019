//! Championship tables, and the fight for the title.

mod answer;
mod progression;
mod tools;

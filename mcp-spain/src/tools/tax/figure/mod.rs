//! The official figures of a day, a month or a year.

mod answer;
mod summary;
mod tools;

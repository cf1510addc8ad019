//! The whole field of one session, ranked by one measure.

mod answer;
mod grid;
mod measures;
mod notes;
mod places;
mod tables;
mod tools;

pub(crate) use tools::toolset;

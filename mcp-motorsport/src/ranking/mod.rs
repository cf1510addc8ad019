//! The whole field of one session, ranked by one measure.

mod answer;
mod measures;
mod notes;
mod places;
mod strategies;
mod tables;
mod tools;

pub(crate) use tools::toolset;

//! Tyre strategy: stints, pit stops, degradation and undercuts.

mod analysis;
mod answer;
mod chart;
mod load;
mod notes;
mod pace;
mod places;
mod plan;
mod summary;
mod tools;
mod undercuts;

pub(crate) use tools::toolset;

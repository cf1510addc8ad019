//! Runs a panel's queries and sums up their results.

pub(super) mod answer;
mod chart;
mod load;
pub(super) mod summary;

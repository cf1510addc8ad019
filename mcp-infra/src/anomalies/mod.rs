//! `find_anomalies`: which series changed most in a period.

mod change;
mod chart;
mod counter;
mod failures;
mod load;
mod plan;
mod report;
mod shift;
mod steady;
mod tools;

pub(crate) use tools::toolset;

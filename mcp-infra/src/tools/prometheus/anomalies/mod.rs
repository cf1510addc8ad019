//! `find_anomalies`: which series changed most in a period.

mod answer;
mod change;
mod chart;
mod counter;
mod failures;
mod load;
mod plan;
mod shift;
mod tools;

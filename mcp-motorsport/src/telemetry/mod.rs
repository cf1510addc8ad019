//! One lap's car data, laid out by distance, and where it gained or lost on another.

mod analysis;
mod answer;
mod braking;
mod car_data;
mod chart;
mod choice;
mod delta;
mod summary;
mod tools;
mod trace;

pub(crate) use tools::toolset;

//! Laps and sectors: the model of a session's timing, and the tools that read it.

pub(crate) mod build;
pub(crate) mod caveats;
mod compare;
mod comparison;
pub(crate) mod deletions;
#[cfg(test)]
mod fixtures;
mod lap_times;
pub(crate) mod load;
mod model;
pub(crate) mod neutralisations;
#[allow(dead_code, reason = "no tool reads it yet")]
pub(crate) mod order;
mod phases;
pub(crate) mod stints;
mod strategy;
mod tools;

pub(crate) use model::{Car, Lap, Part, Timing};
pub(crate) use tools::toolset;

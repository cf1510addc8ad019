//! Laps and sectors: the model of a session's timing, and the tools that read it.

mod account;
pub(crate) mod build;
mod caveats;
mod chart;
mod comparison;
pub(crate) mod deletions;
pub(crate) mod demotions;
pub(crate) mod doubts;
mod early;
#[cfg(test)]
pub(crate) mod fixtures;
mod gaps;
mod lap_times;
pub(crate) mod lean;
pub(crate) mod load;
mod model;
pub(crate) mod neutralisations;
pub(crate) mod order;
mod phases;
pub(crate) mod shading;
pub(crate) mod stewards;
pub(crate) mod stints;
mod stop_summary;
mod tools;
mod track_gap;
pub(crate) mod visits;

pub(crate) use caveats::{lap_list, laps_where};
pub(crate) use chart::{by_lap, gap_panel};
pub(crate) use deletions::deleted_times;
pub(crate) use gaps::{FEWEST_CLEAN_LAPS, median_gap};
pub(crate) use lap_times::describe;
pub(crate) use model::{Car, Lap, Part, Timed, Timing};
pub(crate) use stop_summary::other_visits;
pub(crate) use tools::toolset;

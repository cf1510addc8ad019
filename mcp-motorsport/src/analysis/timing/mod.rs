//! The lap model: every car's laps, tyres, stops and running order in one session.

pub(crate) mod build;
mod caveats;
pub(crate) mod clock;
pub(crate) mod deletions;
pub(crate) mod demotions;
pub(crate) mod discrepancies;
#[cfg(test)]
pub(crate) mod fixtures;
pub(crate) mod gaps;
pub(crate) mod load;
mod model;
pub(crate) mod neutralisations;
pub(crate) mod order;
pub(crate) mod pace;
mod phases;
mod pit_lane;
pub(crate) mod rain;
pub(crate) mod running;
pub(crate) mod stewards;
pub(crate) mod stints;
mod summary;
pub(crate) mod visits;

pub(crate) use caveats::{caveats, lap_list, laps_where};
pub(crate) use deletions::deleted_times;
pub(crate) use gaps::{FEWEST_CLEAN_LAPS, median_gap};
pub(crate) use model::{Car, Dropped, Lap, MOST_LAPS, Part, Tables, Timed, Timing};
pub(crate) use summary::{describe, other_visits, stops_and_stints};

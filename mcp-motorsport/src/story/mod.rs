//! What happened in a session, in order.

mod answer;
mod chart;
mod clock;
mod deleted;
mod driver;
mod event;
mod facts;
mod flags;
mod load;
mod race;
mod rows;
mod stewards;
mod timed;
mod tools;
mod weather;

pub(crate) use tools::toolset;

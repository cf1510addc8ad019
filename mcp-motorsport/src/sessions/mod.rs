//! Which session, and which driver: what every other subject starts from.

mod calendar;
mod drivers;
mod events;
mod grid;
mod kind;
mod lookup;
pub(crate) mod places;
mod resolve;
mod tools;

pub(crate) use calendar::{Meeting, year_of};
pub(crate) use drivers::{Driver, Field, means_teammate, nicknames};
pub(crate) use events::{Event, read_event};
pub(crate) use grid::{Grid, grid, slots};
pub(crate) use kind::Kind;
pub(crate) use lookup::{Asked, ChartArg, Entrant, FIRST_TIMED_YEAR, SessionArgs, calendar, field};
pub(crate) use resolve::Resolved;
pub(crate) use tools::toolset;

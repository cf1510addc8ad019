//! Which session, and which driver: what every other subject starts from.

mod calendar;
mod drivers;
mod events;
mod kind;
mod lookup;
mod places;
mod resolve;
mod tools;

pub(crate) use drivers::{Driver, means_teammate};
pub(crate) use kind::Kind;
pub(crate) use lookup::{Entrant, SessionArgs, field};
pub(crate) use resolve::Resolved;
pub(crate) use tools::toolset;

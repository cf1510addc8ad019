//! Which session, and which driver: what every other subject starts from.

mod calendar;
mod drivers;
mod events;
mod kind;
mod lookup;
pub(crate) mod places;
mod resolve;
mod tools;

pub(crate) use drivers::{Driver, Field, means_teammate};
#[allow(unused_imports)]
pub(crate) use events::{Event, read_event};
pub(crate) use kind::Kind;
pub(crate) use lookup::{Entrant, SessionArgs, field};
pub(crate) use resolve::Resolved;
pub(crate) use tools::toolset;

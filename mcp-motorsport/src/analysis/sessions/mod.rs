//! Which session, and which driver: what every session tool starts from.

mod calendar;
mod drivers;
mod load;

mod resolve;

pub(crate) use calendar::Meeting;
pub(crate) use drivers::{Driver, Field, means_teammate, nicknames};
pub(crate) use load::{Grid, calendar, field, grid, slots};

pub(crate) use resolve::{FIRST_TIMED_YEAR, Query, ResolvedSession, SessionQuestion, resolve, unknown_session};

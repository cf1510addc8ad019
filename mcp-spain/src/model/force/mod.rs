//! Whether a norm is in force, and the `get_law` tool that tells its story.

mod changes;
mod evidence;
mod limits;
mod notice;
mod reach;
mod sentences;
mod status;
mod survivors;
mod wording;

pub(crate) use changes::{is_change, setbacks, sort, tally};
pub(crate) use limits::{limits, limits_caution};
pub(crate) use reach::Reach;
pub(crate) use status::{State, Status};

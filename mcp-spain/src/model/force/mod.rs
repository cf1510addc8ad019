//! Whether a norm is in force, from the BOE's flags and its editors' notes.

mod changes;
mod evidence;
mod limits;
mod notice;
mod reach;
mod savings;
mod sentences;
mod status;
mod survivors;
mod wording;

pub(crate) use changes::{adverse_events, is_change, sort, tally};
pub(crate) use limits::{limits, limits_caution};
pub(crate) use reach::Reach;
pub(crate) use savings::saving_provision;
pub(crate) use status::{State, Status};

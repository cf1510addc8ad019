//! Whether a norm is in force, and the `get_law` tool that tells its story.

mod changes;
mod contents;
mod limits;
mod notice;
mod reach;
mod record;
mod report;
mod savings;
mod sentences;
mod survivors;
mod tools;
mod verdict;
mod wording;

pub(super) use limits::{limits, limits_caution};
pub(super) use reach::Reach;
pub(super) use savings::saving_provision;
pub(super) use verdict::Status;

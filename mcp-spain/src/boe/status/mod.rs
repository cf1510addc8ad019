//! Whether a norm is in force, and the `get_law` tool that tells its story.

mod changes;
mod contents;
mod limits;
mod notice;
mod report;
mod tools;
mod verdict;

pub(super) use limits::{limits, limits_caution};
pub(super) use verdict::Status;

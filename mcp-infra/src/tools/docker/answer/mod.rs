//! The answers of the two Docker tools.

pub(super) mod inspect;
pub(super) mod list;

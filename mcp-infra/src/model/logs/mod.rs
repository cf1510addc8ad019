//! Reads log lines, joins them into entries and folds those into patterns.

pub(crate) mod digest;
pub(crate) mod entry;
pub(crate) mod folding;
mod joiner;
pub(crate) mod last_output;
pub(crate) mod level;
mod reading;
mod trace;
mod trace_syntax;

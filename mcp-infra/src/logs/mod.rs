//! Logs from Docker, the journal and Loki, folded into patterns.

mod digest;
mod entry;
mod folding;
mod joiner;
mod level;
mod reading;
mod report;
mod sources;
mod summary;
mod tools;
mod trace;

pub(crate) use digest::last_error;
pub(crate) use level::Level;
pub(crate) use tools::toolset;

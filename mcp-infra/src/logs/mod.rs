//! Logs from Docker, the journal and Loki, folded into patterns.

mod digest;
mod entry;
mod patterns;
mod reading;
mod report;
mod sources;
mod tools;

pub(crate) use digest::last_error;
pub(crate) use reading::Level;
pub(crate) use tools::toolset;

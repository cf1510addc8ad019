//! The `host` toolset: a machine's health and processes.

pub(crate) mod health;
pub(crate) mod processes;
mod surveyor;

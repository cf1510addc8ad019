//! A machine's CPU, memory, disks, network and processes.

pub(crate) mod concerns;
mod disks;
pub(crate) mod local;
mod probe;
mod procfs;
mod report;
pub(crate) mod snapshot;
mod summary;
mod tools;

pub(crate) use tools::toolset;

//! A machine's CPU, memory, disks, network and processes.

pub(crate) mod concerns;
mod disks;
pub(crate) mod forecast;
pub(crate) mod local;
mod probe;
mod procfs;
mod report;
pub(crate) mod snapshot;
mod summary;
mod surveyor;
mod tools;

pub(crate) use local::ThisMachine;
pub(crate) use procfs::NOT_DISKS;
pub(crate) use tools::toolset;

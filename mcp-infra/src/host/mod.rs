//! A machine's CPU, memory, disks, network and processes.

pub(crate) mod concerns;
mod disks;
pub(crate) mod forecast;
pub(crate) mod hardware;
mod hardware_report;
pub(crate) mod local;
mod mounts;
mod probe;
mod procfs;
mod report;
pub(crate) mod snapshot;
mod summary;
mod surveyor;
mod sysfs;
mod tools;

pub(crate) use local::ThisMachine;
pub(crate) use mounts::{NOT_DISKS, WRITABLE_ROOTS};
pub(crate) use tools::toolset;

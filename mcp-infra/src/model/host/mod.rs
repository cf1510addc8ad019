//! A machine's CPU, memory, disks, network and processes.

pub(crate) mod concerns;
pub(crate) mod forecast;
pub(crate) mod hardware;
pub(crate) mod snapshot;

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
mod survey;
mod tools;

pub(crate) use procfs::NOT_DISKS;
pub(crate) use survey::ThisMachine;
pub(crate) use tools::toolset;

use mcp_common::{Error, Result, Setup};

use crate::machine::HostSettings;

/// Whether this machine may be read, or the error that says how to allow it.
pub(crate) fn permission(setup: &Setup) -> Result<Result<()>> {
    let file = setup.config_file();
    Ok(HostSettings::new(setup)?.enabled.then_some(()).ok_or_else(|| {
        Error::operator(format!(
            "Reading this machine is switched off. Set `enabled = true` in the [host] section of {file}."
        ))
    }))
}

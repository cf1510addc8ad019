//! A machine's own figures: those of the one that this server runs on, as far as `[host]` allows, and others' over ssh.

mod df;
mod disks;
mod files;
pub(crate) mod local;
mod mounts;
mod probe;
mod procfs;
pub(crate) mod remote;
mod sample;
pub(crate) mod sockets;
pub(crate) mod stat;
mod sysfs;
mod system;

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

/// Rates are the difference between two readings this far apart.
pub(crate) const SAMPLE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct HostSettings {
    /// Switches off all reading of this machine, systemd included.
    pub enabled: bool,
    /// Failed units and the journal.
    pub systemd: bool,
}

impl Default for HostSettings {
    fn default() -> Self {
        Self { enabled: true, systemd: true }
    }
}

pub(crate) fn name() -> String {
    sysinfo::System::host_name().unwrap_or_else(|_| "localhost".to_owned())
}

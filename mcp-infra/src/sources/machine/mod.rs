//! The machine that this server runs on: its name, its figures, and the `[host]` section that says what may be read.

mod disks;
pub(crate) mod local;
mod mounts;
mod probe;
mod procfs;
pub(crate) mod sockets;
mod sysfs;

use schemars::JsonSchema;
use serde::Deserialize;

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

//! Whether this machine's units and journal may be read.

use mcp_common::{Error, Result, Setup};

use crate::sources::machine::HostSettings;

#[derive(Clone)]
pub(crate) struct Systemd {
    pub is_enabled: bool,
    config_file: String,
}

impl Systemd {
    pub(crate) fn new(settings: HostSettings, setup: &Setup) -> Self {
        Self { is_enabled: settings.enabled && settings.systemd, config_file: setup.config_file() }
    }

    pub(crate) fn require_enabled(&self) -> Result<()> {
        self.is_enabled.then_some(()).ok_or_else(|| {
            Error::operator(format!(
                "Reading the journal is switched off. Set `enabled` and `systemd` to true in the [host] section of {}.",
                self.config_file
            ))
        })
    }
}

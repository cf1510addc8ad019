//! Whose units and journal are read, and whether they may be.

use mcp_common::{Error, Result, Setup};

use crate::sources::machine::{self, HostSettings};
use crate::sources::ssh::client::Ssh;

#[derive(Clone)]
pub(crate) struct Systemd {
    pub is_enabled: bool,
    /// Set for another machine's.
    pub ssh: Option<Ssh>,
    config_file: String,
}

impl Systemd {
    pub(crate) fn new(settings: HostSettings, setup: &Setup) -> Self {
        Self { is_enabled: settings.enabled && settings.systemd, ssh: None, config_file: setup.config_file() }
    }

    pub(crate) fn over(ssh: Ssh) -> Self {
        Self { is_enabled: true, ssh: Some(ssh), config_file: String::new() }
    }

    pub(crate) fn host(&self) -> String {
        self.ssh.as_ref().map_or_else(machine::name, |ssh| ssh.name().to_owned())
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

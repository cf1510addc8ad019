//! The `[diagnose]` section: from where a figure is a problem. The manual gives the reason for each default.

use mcp_common::{Result, Setup};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Thresholds {
    /// Of bytes or of inodes.
    #[schemars(range(min = 1, max = 100))]
    pub disk_percent: u8,
    #[schemars(range(min = 1, max = 100))]
    pub disk_critical_percent: u8,
    #[schemars(range(min = 0))]
    pub disk_full_within_days: f64,
    #[schemars(range(min = 1, max = 100))]
    pub memory_percent: u8,
    #[schemars(range(min = 1, max = 100))]
    pub memory_critical_percent: u8,
    /// Time stalled over the last minute.
    #[schemars(range(min = 0, max = 100))]
    pub memory_pressure_percent: f64,
    #[schemars(range(min = 0, max = 100))]
    pub io_pressure_percent: f64,
    /// Of all cores, over several minutes.
    #[schemars(range(min = 0, max = 100))]
    pub cpu_percent: f64,
    /// Both the 1 and the 5 minute average must reach it, so that one busy moment does not.
    #[schemars(range(min = 0))]
    pub load_per_core: f64,
    /// Of a container's scheduling periods.
    #[schemars(range(min = 0, max = 100))]
    pub throttled_percent: f64,
    #[schemars(range(min = 1))]
    pub crash_loop_restarts: u32,
    pub certificate_days: u32,
    #[schemars(range(min = 0.1, max = 600))]
    pub source_timeout_seconds: f64,
    /// The pause between two looks while a client is subscribed to `infra://status`.
    #[schemars(range(min = 0.1, max = 86400))]
    pub poll_seconds: f64,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            disk_percent: 90,
            disk_critical_percent: 97,
            disk_full_within_days: 7.0,
            memory_percent: 90,
            memory_critical_percent: 97,
            memory_pressure_percent: 10.0,
            io_pressure_percent: 40.0,
            cpu_percent: 90.0,
            load_per_core: 1.5,
            throttled_percent: 25.0,
            crash_loop_restarts: 3,
            certificate_days: 14,
            source_timeout_seconds: 6.0,
            poll_seconds: 30.0,
        }
    }
}

impl Thresholds {
    pub(crate) fn source_timeout(&self) -> std::time::Duration {
        std::time::Duration::from_secs_f64(self.source_timeout_seconds)
    }

    pub(crate) fn new(setup: &Setup) -> Result<Self> {
        setup.section("diagnose")
    }

    /// From where a disk is a problem of either severity.
    pub(crate) fn lowest_disk_percent(&self) -> u8 {
        self.disk_percent.min(self.disk_critical_percent)
    }
}

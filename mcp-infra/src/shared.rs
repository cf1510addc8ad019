//! What the toolsets have in common. Each section is read once, and each service has one client and so one rate limit.

use mcp_common::{Result, Setup};

use crate::alerts::Alerts;
use crate::docker::Docker;
use crate::endpoints::Sites;
use crate::grafana::Grafana;
use crate::host::ThisMachine;
use crate::loki::Loki;
use crate::machine::HostSettings;
use crate::prometheus::client::Prometheus;
use crate::systemd::Systemd;
use crate::thresholds::Thresholds;

pub(crate) struct Shared {
    pub thresholds: Thresholds,
    pub machine: ThisMachine,
    pub systemd: Systemd,
    pub docker: Docker,
    pub sites: Sites,
    pub alerts: Alerts,
    pub prometheus: Prometheus,
    pub loki: Loki,
    pub grafana: Grafana,
}

impl Shared {
    pub(crate) fn new(setup: &Setup) -> Result<Self> {
        let host: HostSettings = setup.section("host")?;
        let grafana = Grafana::new(setup)?;
        let prometheus = Prometheus::new(setup, &grafana)?;
        Ok(Self {
            thresholds: Thresholds::new(setup)?,
            machine: ThisMachine::new(host, setup),
            systemd: Systemd::new(host, setup),
            docker: Docker::new(setup)?,
            sites: Sites::new(setup)?,
            alerts: Alerts::new(setup, &prometheus, &grafana)?,
            prometheus,
            loki: Loki::new(setup, &grafana)?,
            grafana,
        })
    }
}

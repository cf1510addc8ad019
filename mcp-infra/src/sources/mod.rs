//! One client for each outside service. Each section is read once, and the toolsets share each client's rate limit.

pub(crate) mod alert_rules;
pub(crate) mod alertmanager;
pub(crate) mod docker;
pub(crate) mod engines;
pub(crate) mod estate;
pub(crate) mod exporters;
pub(crate) mod grafana;
pub(crate) mod kubernetes;
pub(crate) mod loki;
pub(crate) mod machine;
pub(crate) mod node_exporter;
pub(crate) mod prometheus;
pub(crate) mod sites;
pub(crate) mod ssh;
pub(crate) mod systemd;

use mcp_common::{Result, Setup};

use self::alertmanager::client::Alertmanager;
use self::docker::finder::Docker;
use self::engines::Engines;
use self::estate::Estate;
use self::grafana::client::Grafana;
use self::kubernetes::finder::Kubernetes;
use self::loki::client::Loki;
use self::machine::HostSettings;
use self::machine::local::ThisMachine;
use self::prometheus::client::Prometheus;
use self::sites::client::Sites;
use self::systemd::client::Systemd;
use crate::model::thresholds::Thresholds;

pub(crate) struct Sources {
    pub thresholds: Thresholds,
    pub estate: Estate,
    pub engines: Engines,
    pub machine: ThisMachine,
    pub systemd: Systemd,
    pub docker: Docker,
    pub kubernetes: Kubernetes,
    pub sites: Sites,
    pub alertmanager: Alertmanager,
    pub prometheus: Prometheus,
    pub loki: Loki,
    pub grafana: Grafana,
}

impl Sources {
    pub(crate) fn new(setup: &Setup) -> Result<Self> {
        let host: HostSettings = setup.section("host")?;
        let grafana = Grafana::new(setup)?;
        let prometheus = Prometheus::new(setup, &grafana)?;
        let thresholds = Thresholds::new(setup)?;
        let estate = Estate::new(setup, thresholds.source_timeout())?;
        let has_other_engines = estate.members().iter().any(|member| member.docker().is_some());
        let docker = Docker::new(setup, thresholds.source_timeout(), has_other_engines)?;
        Ok(Self {
            thresholds,
            engines: Engines::new(docker.clone(), estate.clone(), thresholds.source_timeout()),
            estate,
            machine: ThisMachine::new(host, setup),
            systemd: Systemd::new(host, setup),
            docker,
            kubernetes: Kubernetes::new(setup)?,
            sites: Sites::new(setup)?,
            alertmanager: Alertmanager::new(setup)?,
            prometheus,
            loki: Loki::new(setup, &grafana)?,
            grafana,
        })
    }
}

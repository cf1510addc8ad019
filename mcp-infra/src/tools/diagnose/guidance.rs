//! Tells the model which sources are on, and which tool can stand in for one that cannot answer.

use mcp_common::{Setup, text};

use crate::sources::Sources;
use crate::tools::{alerts, docker, grafana, host, kubernetes, logs, prometheus};

/// For each toolset, those that know something of its subject, the best first.
const STAND_INS: [(&str, &[&str]); 7] = [
    (host::TOOLSET, &[prometheus::TOOLSET, kubernetes::TOOLSET]),
    (docker::TOOLSET, &[kubernetes::TOOLSET, host::TOOLSET]),
    (kubernetes::TOOLSET, &[prometheus::TOOLSET]),
    (prometheus::TOOLSET, &[host::TOOLSET, kubernetes::TOOLSET]),
    (grafana::TOOLSET, &[prometheus::TOOLSET, host::TOOLSET]),
    (alerts::TOOLSET, &[]),
    (logs::TOOLSET, &[]),
];

struct Source {
    name: &'static str,
    toolset: &'static str,
    is_on: bool,
    /// What it offers in another's place.
    offer: Option<&'static str>,
}

pub(crate) struct Guidance {
    sources: Vec<Source>,
    can_diagnose: bool,
}

impl Guidance {
    pub(crate) fn new(setup: &Setup, sources: &Sources) -> Self {
        let source = |name, toolset, is_set: bool, offer| Source {
            name,
            toolset,
            is_on: is_set && !setup.is_disabled(toolset),
            offer,
        };
        let this_machine = "get_server_health and list_processes can still tell how this machine is doing.";
        let other_machines = "get_server_health with `host` can still tell how a listed machine is doing.";
        let cluster = "list_workloads can still tell how the cluster is doing.";
        let metrics = "query_prometheus may still have its metrics.";
        let machines = sources.estate.members();
        let has_engine = sources.docker.is_on() || machines.iter().any(|machine| machine.docker().is_some());
        let has_journal =
            sources.systemd.require_enabled().is_ok() || machines.iter().any(|machine| machine.ssh().is_some());
        let sources = vec![
            source("this machine", host::TOOLSET, sources.machine.allowed().is_ok(), Some(this_machine)),
            source("the machines of [machines]", host::TOOLSET, !machines.is_empty(), Some(other_machines)),
            source("the journal", logs::TOOLSET, has_journal, None),
            source("Docker", docker::TOOLSET, has_engine, None),
            source("Kubernetes", kubernetes::TOOLSET, sources.kubernetes.is_on(), Some(cluster)),
            source("Prometheus", prometheus::TOOLSET, sources.prometheus.is_configured(), Some(metrics)),
            source("Alertmanager", alerts::TOOLSET, sources.alertmanager.is_configured(), None),
            source("Loki", logs::TOOLSET, sources.loki.is_configured(), None),
            source("Grafana", grafana::TOOLSET, sources.grafana.is_configured(), None),
        ];
        Self { sources, can_diagnose: !setup.is_disabled(super::TOOLSET) }
    }

    /// For the instructions.
    pub(crate) fn sources(&self) -> String {
        let names = |is_on| -> Vec<&str> {
            self.sources.iter().filter(|source| source.is_on == is_on).map(|source| source.name).collect()
        };
        let (on, off) = (names(true), names(false));
        let on = if on.is_empty() { "none".to_owned() } else { text::list(on) };
        let off = (!off.is_empty()).then(|| format!(" Off, so do not ask of them: {}.", text::list(off)));
        format!("Sources that are on, where they are present: {on}.{}", off.unwrap_or_default())
    }

    pub(crate) fn alternative_to(&self, toolset: &str) -> Option<String> {
        let (_, stand_ins) = STAND_INS.iter().find(|(own, _)| *own == toolset)?;
        let on = || self.sources.iter().filter(|source| source.is_on);
        let offer = stand_ins.iter().find_map(|other| on().find(|source| source.toolset == *other)?.offer);
        let has_others = self.can_diagnose && on().any(|source| source.toolset != toolset);
        offer.or(has_others.then_some("diagnose can still say what the other sources find.")).map(str::to_owned)
    }
}

//! A pod, with what tells how it fares.

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Conditions, Metadata, Truth};

#[derive(Clone, Deserialize)]
pub(crate) struct Pod {
    pub metadata: Metadata,
    pub spec: PodSpec,
    pub status: PodStatus,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PodSpec {
    pub node_name: Option<String>,
    #[serde(default)]
    pub host_network: bool,
    restart_policy: Option<String>,
    pub containers: Box<[Container]>,
    #[serde(default)]
    init_containers: Box<[Container]>,
    #[serde(default)]
    volumes: Box<[Volume]>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Container {
    pub name: String,
    #[serde(default)]
    pub image: String,
    #[serde(default)]
    resources: Resources,
    /// "Always" makes an init container a sidecar.
    restart_policy: Option<String>,
    pub readiness_probe: Option<Probe>,
    liveness_probe: Option<IgnoredAny>,
    startup_probe: Option<IgnoredAny>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Resources {
    limits: Amounts,
    requests: Amounts,
}

#[derive(Clone, Default, Deserialize)]
pub(crate) struct Amounts {
    pub cpu: Option<String>,
    pub memory: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Probe {
    pub initial_delay_seconds: u32,
    pub period_seconds: u32,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Volume {
    persistent_volume_claim: Option<ClaimReference>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ClaimReference {
    claim_name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum Phase {
    Pending,
    Running,
    Succeeded,
    Failed,
    Unknown,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PodStatus {
    pub phase: Phase,
    /// Set when the pod as a whole was ended, as by "Evicted".
    pub reason: Option<String>,
    pub message: Option<String>,
    #[serde(rename = "podIP")]
    pub pod_ip: Option<String>,
    #[serde(default)]
    pub conditions: Conditions,
    #[serde(default)]
    init_container_statuses: Box<[ContainerStatus]>,
    #[serde(default)]
    container_statuses: Box<[ContainerStatus]>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ContainerStatus {
    pub name: String,
    pub ready: bool,
    /// False until its startup probe has passed.
    pub started: Option<bool>,
    pub restart_count: u32,
    pub state: State,
    #[serde(default)]
    pub last_state: State,
}

#[derive(Clone, Default, Deserialize)]
pub(crate) struct State {
    pub running: Option<Running>,
    pub waiting: Option<Box<Waiting>>,
    pub terminated: Option<Box<Exit>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Running {
    pub started_at: Option<Timestamp>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Waiting {
    pub reason: String,
    pub message: String,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Exit {
    #[serde(rename = "exitCode")]
    pub code: i64,
    #[serde(default)]
    pub reason: String,
    /// The runtime's error, or what the program left in its termination log.
    #[serde(default)]
    pub message: String,
    pub started_at: Option<Timestamp>,
    pub finished_at: Option<Timestamp>,
}

/// A container of a pod, with its status.
#[derive(Clone, Copy)]
pub(crate) struct Member<'a> {
    pub spec: &'a Container,
    pub status: &'a ContainerStatus,
    pub is_init: bool,
}

impl Pod {
    pub(crate) fn name(&self) -> &str {
        &self.metadata.name
    }

    pub(crate) fn lacks_statuses(&self) -> bool {
        self.status.phase == Phase::Running && self.status.container_statuses.is_empty()
    }

    pub(crate) fn has_ended(&self) -> bool {
        matches!(self.status.phase, Phase::Succeeded | Phase::Failed)
    }

    pub(crate) fn is_ready(&self) -> bool {
        self.metadata.deletion_timestamp.is_none() && self.status.conditions.when("Ready", Truth::True).is_some()
    }

    /// Whether its containers are started again even when they succeed.
    pub(crate) fn runs_for_good(&self) -> bool {
        self.spec.restart_policy.as_deref().is_none_or(|policy| policy == "Always")
    }

    /// In the order in which they start. A pod that has no node has none.
    pub(crate) fn members(&self) -> impl Iterator<Item = Member<'_>> {
        let groups = [
            (&self.spec.init_containers, &self.status.init_container_statuses, true),
            (&self.spec.containers, &self.status.container_statuses, false),
        ];
        groups.into_iter().flat_map(|(specs, statuses, is_init)| {
            specs.iter().filter_map(move |spec| {
                Some(Member { spec, status: statuses.iter().find(|status| status.name == spec.name)?, is_init })
            })
        })
    }

    /// Each with whether it ends before the next starts.
    pub(crate) fn containers_in_order(&self) -> impl Iterator<Item = (&Container, bool)> {
        let inits = self.spec.init_containers.iter().map(|container| (container, !container.is_sidecar()));
        inits.chain(self.spec.containers.iter().map(|container| (container, false)))
    }

    pub(crate) fn restarts(&self) -> u32 {
        self.members().fold(0, |sum, member| sum.saturating_add(member.status.restart_count))
    }

    pub(crate) fn claims(&self) -> impl Iterator<Item = &str> {
        self.spec.volumes.iter().filter_map(|volume| Some(volume.persistent_volume_claim.as_ref()?.claim_name.as_str()))
    }
}

impl Container {
    pub(crate) fn limits(&self) -> &Amounts {
        &self.resources.limits
    }

    pub(crate) fn requests(&self) -> &Amounts {
        &self.resources.requests
    }

    fn is_sidecar(&self) -> bool {
        self.restart_policy.as_deref() == Some("Always")
    }

    pub(crate) fn has_fatal_probe(&self) -> bool {
        self.liveness_probe.is_some() || self.startup_probe.is_some()
    }
}

impl<'a> Member<'a> {
    /// Whether it is meant to end before the others start.
    pub(crate) fn is_one_step(self) -> bool {
        self.is_init && !self.spec.is_sidecar()
    }

    pub(crate) fn last_exit(self) -> Option<&'a Exit> {
        self.status.state.terminated.as_deref().or(self.status.last_state.terminated.as_deref())
    }

    pub(crate) fn is_running(self) -> bool {
        self.status.state.running.is_some()
    }
}

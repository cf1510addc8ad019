//! How a workload's containers are set up. Only `inspect_workload` needs this much, and of one object.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Labels, Metadata};

#[derive(Clone, Deserialize)]
pub(crate) struct Described {
    pub metadata: Metadata,
    pub spec: PodTemplate,
}

/// A pod's `spec`, or a controller's, which holds one.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct PodTemplate {
    pub init_containers: Vec<Container>,
    pub containers: Vec<Container>,
    pub node_selector: Labels,
    #[serde(alias = "jobTemplate")]
    template: Option<Box<Nested>>,
}

#[derive(Clone, Deserialize)]
struct Nested {
    spec: PodTemplate,
}

impl PodTemplate {
    pub(crate) fn of_pods(self) -> Self {
        match self.template {
            Some(nested) => nested.spec.of_pods(),
            None => self,
        }
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Container {
    pub name: String,
    pub image: String,
    pub resources: Resources,
    pub env: Vec<Name>,
    env_from: Vec<EnvironmentSource>,
    startup_probe: Option<IgnoredAny>,
    liveness_probe: Option<IgnoredAny>,
    readiness_probe: Option<IgnoredAny>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Resources {
    pub requests: Labels,
    pub limits: Labels,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Name {
    pub name: String,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct EnvironmentSource {
    config_map_ref: Option<Name>,
    secret_ref: Option<Name>,
}

impl Container {
    pub(crate) fn probes(&self) -> impl Iterator<Item = &'static str> {
        let probes =
            [("startup", self.startup_probe), ("liveness", self.liveness_probe), ("readiness", self.readiness_probe)];
        probes.into_iter().filter_map(|(name, probe)| probe.and(Some(name)))
    }

    /// The objects whose every key becomes a variable.
    pub(crate) fn environment_sources(&self) -> impl Iterator<Item = String> {
        self.env_from.iter().filter_map(|source| {
            let config_map = source.config_map_ref.as_ref().map(|one| format!("ConfigMap {}", one.name));
            config_map.or_else(|| source.secret_ref.as_ref().map(|one| format!("Secret {}", one.name)))
        })
    }
}

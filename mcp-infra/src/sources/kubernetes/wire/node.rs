//! A node.

use serde::Deserialize;

use super::{Conditions, Labels, Metadata, Truth};

#[derive(Clone, Deserialize)]
pub(crate) struct Node {
    pub metadata: Metadata,
    #[serde(default)]
    pub spec: NodeSpec,
    pub status: NodeStatus,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct NodeSpec {
    pub unschedulable: bool,
    pub taints: Vec<Taint>,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Taint {
    pub key: String,
    pub effect: String,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct NodeStatus {
    pub conditions: Conditions,
    pub allocatable: Labels,
    pub addresses: Vec<Address>,
    pub node_info: NodeInfo,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Address {
    pub address: String,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct NodeInfo {
    pub kubelet_version: String,
    pub os_image: String,
    pub container_runtime_version: String,
}

impl Node {
    pub(crate) fn is_ready(&self) -> bool {
        self.status.conditions.when("Ready", Truth::True).is_some()
    }
}

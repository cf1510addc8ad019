//! The few fields of each object that are read. Variables' values, commands and annotations, which hold secrets, are not among them.
//!
//! The server leaves out what is zero, false or empty.

pub(crate) mod controller;
pub(crate) mod event;
pub(crate) mod node;
pub(crate) mod pod;
pub(crate) mod template;

use std::collections::BTreeMap;
use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Deserializer};

#[derive(Clone, Deserialize)]
pub(super) struct Page<T> {
    pub items: Vec<T>,
    pub metadata: Continuation,
}

#[derive(Clone, Deserialize)]
pub(super) struct Continuation {
    #[serde(rename = "continue")]
    pub next: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(from = "String")]
pub(crate) enum Kind {
    Deployment,
    StatefulSet,
    DaemonSet,
    CronJob,
    Job,
    ReplicaSet,
    /// An operator's own, such as a database's "Cluster".
    Other(String),
    Node,
    Pod,
    Service,
    Claim,
}

impl Kind {
    const KNOWN: [Self; 10] = [
        Self::Deployment,
        Self::StatefulSet,
        Self::DaemonSet,
        Self::CronJob,
        Self::Job,
        Self::ReplicaSet,
        Self::Node,
        Self::Pod,
        Self::Service,
        Self::Claim,
    ];

    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Deployment => "Deployment",
            Self::StatefulSet => "StatefulSet",
            Self::DaemonSet => "DaemonSet",
            Self::CronJob => "CronJob",
            Self::Job => "Job",
            Self::ReplicaSet => "ReplicaSet",
            Self::Other(name) => name,
            Self::Node => "Node",
            Self::Pod => "Pod",
            Self::Service => "Service",
            Self::Claim => "PersistentVolumeClaim",
        }
    }
}

impl From<String> for Kind {
    fn from(name: String) -> Self {
        Self::KNOWN.into_iter().find(|kind| kind.name() == name).unwrap_or(Self::Other(name))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Metadata {
    pub name: String,
    #[serde(default)]
    pub namespace: String,
    #[serde(default)]
    pub uid: String,
    pub creation_timestamp: Timestamp,
    /// When its grace period ends.
    pub deletion_timestamp: Option<Timestamp>,
    #[serde(default)]
    pub labels: Labels,
    #[serde(default)]
    pub owner_references: Vec<Owner>,
}

impl Metadata {
    pub(crate) fn controller(&self) -> Option<&Owner> {
        self.owner_references.iter().find(|owner| owner.controller)
    }
}

#[derive(Clone, Deserialize)]
pub(crate) struct Owner {
    pub kind: Kind,
    pub name: String,
    #[serde(default)]
    controller: bool,
}

/// A list, since a map's smallest node would be most of a pod's memory.
#[derive(Clone, Default)]
pub(crate) struct Labels(Vec<(String, String)>);

impl<'de> Deserialize<'de> for Labels {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(BTreeMap::deserialize(deserializer)?.into_iter().collect()))
    }
}

impl Labels {
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub(crate) fn are_all_in(&self, others: &Self) -> bool {
        self.0.iter().all(|label| others.0.contains(label))
    }

    /// As "app=web, tier=front". `None` if there is none.
    pub(crate) fn written(&self) -> Option<String> {
        let pairs: Vec<String> = self.iter().map(|(name, value)| format!("{name}={value}")).collect();
        (!pairs.is_empty()).then(|| pairs.join(", "))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Deserialize)]
pub(crate) enum Truth {
    True,
    False,
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Condition {
    #[serde(rename = "type")]
    pub name: String,
    pub status: Truth,
    #[serde(default)]
    pub reason: String,
    #[serde(default)]
    pub message: String,
    pub last_transition_time: Option<Timestamp>,
}

#[derive(Clone, Default, Deserialize)]
pub(crate) struct Conditions(pub Vec<Condition>);

impl Conditions {
    pub(crate) fn get(&self, name: &str) -> Option<&Condition> {
        self.0.iter().find(|condition| condition.name == name)
    }

    /// The condition, if it has this status.
    pub(crate) fn when(&self, name: &str, status: Truth) -> Option<&Condition> {
        self.get(name).filter(|condition| condition.status == status)
    }
}

#[derive(Clone, Deserialize)]
pub(super) struct Named {
    pub metadata: Metadata,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Service {
    pub metadata: Metadata,
    pub spec: ServiceSpec,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct ServiceSpec {
    pub selector: Labels,
    /// "None" for a headless one, and absent for an external name.
    #[serde(rename = "clusterIP")]
    pub cluster_ip: Option<String>,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Claim {
    pub metadata: Metadata,
    pub status: ClaimStatus,
}

#[derive(Clone, Deserialize)]
pub(crate) struct ClaimStatus {
    pub phase: String,
}

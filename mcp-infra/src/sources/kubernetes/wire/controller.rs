//! A Deployment, StatefulSet, DaemonSet, Job or CronJob. Their fields do not clash, so one type reads them all.

use jiff::Timestamp;
use serde::Deserialize;

use super::{Conditions, Labels, Metadata};

#[derive(Clone, Deserialize)]
pub(crate) struct Controller {
    pub metadata: Metadata,
    pub spec: Spec,
    #[serde(default)]
    pub status: Status,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Spec {
    replicas: Option<u32>,
    pub suspend: bool,
    pub schedule: Option<String>,
    template: Template,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Template {
    metadata: TemplateMetadata,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct TemplateMetadata {
    labels: Labels,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Status {
    pub conditions: Conditions,
    #[serde(alias = "numberReady")]
    pub ready_replicas: u32,
    desired_number_scheduled: Option<u32>,
    pub last_successful_time: Option<Timestamp>,
}

impl Controller {
    /// How many pods should be ready. `None` for a job.
    pub(crate) fn wanted(&self) -> Option<u32> {
        self.spec.replicas.or(self.status.desired_number_scheduled)
    }

    pub(crate) fn pod_labels(&self) -> &Labels {
        &self.spec.template.metadata.labels
    }
}

//! An event of type Warning.

use jiff::Timestamp;
use serde::Deserialize;

use super::Kind;

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Event {
    pub involved_object: Subject,
    #[serde(default)]
    pub reason: String,
    #[serde(default)]
    pub message: String,
    metadata: Created,
    last_timestamp: Option<Timestamp>,
    count: Option<u32>,
    /// In place of the two above, from the scheduler.
    series: Option<Series>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Subject {
    pub kind: Option<Kind>,
    #[serde(default)]
    pub namespace: String,
    #[serde(default)]
    pub name: String,
    /// Tells a StatefulSet's pod from the one that had its name before.
    pub uid: Option<String>,
    /// Such as "spec.containers{main}".
    field_path: Option<String>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Created {
    creation_timestamp: Timestamp,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Series {
    count: Option<u32>,
    last_observed_time: Option<Timestamp>,
}

impl Event {
    pub(crate) fn first_seen(&self) -> Timestamp {
        self.metadata.creation_timestamp
    }

    pub(crate) fn last_seen(&self) -> Timestamp {
        let of_series = self.series.as_ref().and_then(|series| series.last_observed_time);
        of_series.or(self.last_timestamp).unwrap_or(self.first_seen())
    }

    pub(crate) fn count(&self) -> u32 {
        self.series.as_ref().and_then(|series| series.count).or(self.count).unwrap_or(1)
    }

    pub(crate) fn container(&self) -> Option<&str> {
        self.involved_object.field_path.as_deref()?.split_once('{')?.1.strip_suffix('}')
    }
}

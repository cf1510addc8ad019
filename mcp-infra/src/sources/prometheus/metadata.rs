//! The type and help that exporters declare for their metrics.

use std::collections::HashMap;
use std::sync::Arc;

use mcp_common::Result;
use serde::Deserialize;

use super::client::{Fetched, Prometheus};

#[derive(Debug, Deserialize)]
pub(crate) struct Declared {
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default)]
    pub help: String,
}

type Families = HashMap<String, Vec<Declared>>;

/// Empty for VictoriaMetrics, and without the metrics that are not being scraped.
#[derive(Default)]
pub(crate) struct Metadata(Option<Arc<Fetched<Families>>>);

impl Metadata {
    pub(crate) async fn read(prometheus: &Prometheus) -> Result<Self> {
        Ok(Self(Some(prometheus.get(&["metadata"], &[]).await?)))
    }

    /// A histogram, a summary and an OpenMetrics counter are declared without their series' suffixes.
    pub(crate) fn of(&self, metric: &str) -> Option<&Declared> {
        let family = |name: &str| self.0.as_ref()?.data.get(name)?.first();
        family(metric).or_else(|| {
            let (name, suffix) = metric.rsplit_once('_')?;
            family(name).filter(|declared| {
                matches!(
                    (declared.kind.as_str(), suffix),
                    ("counter", "total") | ("histogram", "bucket") | ("histogram" | "summary", "sum" | "count")
                )
            })
        })
    }
}

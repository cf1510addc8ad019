//! The answer of `explore_metrics`.

use mcp_common::{Table, mask_secrets};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Explored {
    pub metrics: Table<MetricRow>,
    pub labels: Table<LabelRow>,
    pub values: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct MetricRow {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub help: Option<String>,
}

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct LabelRow {
    pub label: String,
    pub value_count: usize,
    pub examples: String,
}

/// Apart from its name, the value of a label such as `token` would not be recognised as a secret.
pub(super) fn masked_values(label: &str, values: &[String]) -> Vec<String> {
    let pair = format!("{label}=value");
    let is_secret = mask_secrets(&pair) != pair;
    values.iter().map(|value| if is_secret { "***".to_owned() } else { value.clone() }).collect()
}

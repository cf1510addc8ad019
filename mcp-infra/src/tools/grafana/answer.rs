//! The answers of `search_dashboards` and `read_dashboard`.

use mcp_common::Table;
use schemars::JsonSchema;
use serde::Serialize;

use super::panel::answer::QueryReport;
use super::variables::options::ALL;

#[derive(Serialize, JsonSchema)]
pub(super) struct Dashboards {
    pub dashboards: Table<DashboardRow>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct DashboardRow {
    pub uid: String,
    pub title: String,
    pub folder: Option<String>,
    pub tags: Option<String>,
    pub link: String,
}

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Reading {
    pub uid: String,
    pub panel_count: Option<usize>,
    /// As saved with the dashboard, or as used for the panel.
    pub variables: Table<VariableRow>,
    pub panels: Table<PanelRow>,
    pub data_sources: Vec<String>,
    pub queries: Vec<QueryReport>,
    pub written: Table<WrittenRow>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct WrittenRow {
    pub name: String,
    pub query: String,
    pub hidden: bool,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct VariableRow {
    pub name: String,
    pub value: Option<String>,
}

impl VariableRow {
    pub(super) fn new(name: &str, values: &[String]) -> Self {
        Self { name: name.to_owned(), value: (!values.is_empty()).then(|| values.join(",").replace(ALL, "All")) }
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct PanelRow {
    pub id: Option<u64>,
    pub title: String,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub row: Option<String>,
}

//! The answer of `diagnose`.

use mcp_common::Table;
use schemars::JsonSchema;
use serde::Serialize;

use super::diagnosis::Verdict;
use crate::model::survey::{Finding, Severity};

#[derive(Serialize, JsonSchema)]
pub(super) struct Report {
    pub verdict: Verdict,
    pub findings: Table<Row>,
    pub checked: Vec<String>,
    /// Sources that should have answered.
    pub failed: Vec<String>,
    pub not_checked: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Row {
    pub severity: Severity,
    pub host: Option<String>,
    pub subject: String,
    pub evidence: String,
    pub since: Option<String>,
    pub ended: Option<String>,
    pub next_call: String,
}

impl From<&Finding> for Row {
    fn from(finding: &Finding) -> Self {
        let Finding { severity, host, subject, evidence, since, ended, next, .. } = finding.clone();
        let [since, ended] = [since, ended].map(|time| time.map(|time| format!("{time:.0}")));
        Self { severity, host, subject, evidence, since, ended, next_call: next }
    }
}

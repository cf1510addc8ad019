//! The `grafana` toolset: dashboards, and the results of their panels.

mod answer;
mod panel;
pub(crate) mod tools;
mod variables;

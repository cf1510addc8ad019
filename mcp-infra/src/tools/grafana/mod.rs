//! The `grafana` toolset: dashboards, and the results of their panels.

mod panel;
pub(crate) mod tools;
mod variables;

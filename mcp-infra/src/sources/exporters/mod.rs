//! Runs the table of rules against the series in Prometheus.

pub(crate) mod client;
pub(crate) mod history;
pub(crate) mod hit;

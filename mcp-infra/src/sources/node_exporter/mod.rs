//! The hosts whose node_exporter series are in Prometheus.

pub(crate) mod assemble;
pub(crate) mod client;
mod hardware;
pub(crate) mod hosts;
pub(crate) mod queries;

//! The hosts that have a node_exporter: through its series in Prometheus, or read directly.

pub(crate) mod assemble;
pub(crate) mod client;
pub(crate) mod direct;
mod exposition;
mod hardware;
pub(crate) mod hosts;
pub(crate) mod queries;
mod scraped;

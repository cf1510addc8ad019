//! Loki, directly or through Grafana.

pub(crate) mod client;
pub(crate) mod pages;
pub(crate) mod wire;

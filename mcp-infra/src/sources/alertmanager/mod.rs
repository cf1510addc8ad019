//! Alertmanager: the standalone one, or Grafana's.

pub(crate) mod client;
mod wire;

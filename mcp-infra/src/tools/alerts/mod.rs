//! Alerts from Alertmanager, Prometheus and Grafana, as one list.

pub(crate) mod answer;
mod findings;
pub(crate) mod load;
mod surveyor;
pub(crate) mod tools;

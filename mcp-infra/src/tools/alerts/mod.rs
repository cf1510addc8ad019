//! Alerts from Alertmanager, Prometheus and Grafana, as one list.

mod answer;
mod findings;
pub(crate) mod load;
mod surveyor;
pub(crate) mod tools;

//! Alerts from Alertmanager, Prometheus and Grafana, as one list.

mod alert;
mod alertmanager;
mod findings;
mod listing;
mod merge;
mod rules;
mod sources;
mod surveyor;
mod tools;
mod topic;

pub(crate) use sources::Alerts;
pub(crate) use tools::toolset;

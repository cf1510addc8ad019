//! Grafana: its dashboards and data sources, and its proxy to Prometheus and Loki.

pub(crate) mod catalogue;
mod classic;
pub(crate) mod client;
pub(crate) mod dashboard;
pub(crate) mod datasource;
pub(super) mod route;
mod search;
mod v2;

//! Grafana: its dashboards, and its proxy to Prometheus and Loki.

mod client;
mod datasource;
mod route;
mod tools;

pub(crate) use client::Grafana;
pub(crate) use datasource::{DataSource, Kind};
pub(crate) use route::Route;
pub(crate) use tools::toolset;

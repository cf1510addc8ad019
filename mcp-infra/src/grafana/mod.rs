//! Grafana: its dashboards, and its proxy to Prometheus and Loki.

mod catalogue;
mod chart;
mod classic;
mod client;
mod dashboard;
mod datasource;
mod lookup;
mod options;
mod panel_report;
mod query_report;
mod resolve;
mod route;
mod runner;
mod search;
mod template;
mod tools;
mod v2;

pub(crate) use client::Grafana;
pub(crate) use datasource::{DataSource, Kind};
pub(crate) use route::Route;
pub(crate) use tools::toolset;

//! The `prometheus` toolset: queries, metric names, anomalies and scrape targets.

pub(crate) mod anomalies;
pub(crate) mod explore;
mod exporters;
mod hosts;
pub(crate) mod query;
pub(crate) mod targets;

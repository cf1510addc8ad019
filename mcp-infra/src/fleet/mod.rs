//! The hosts whose node_exporter series are in Prometheus.

mod assemble;
mod client;
mod history;
mod queries;
mod roster;
mod surveyor;

pub(crate) use client::Fleet;

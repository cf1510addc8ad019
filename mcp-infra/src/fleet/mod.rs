//! The hosts whose node_exporter series are in Prometheus.

mod assemble;
mod client;
mod hardware;
mod history;
mod queries;
mod roster;
mod surveyor;

pub(crate) use client::Fleet;
pub(crate) use queries::SIGNS_OF_LIFE;

//! Prometheus, and the stores that speak its API.

pub(crate) mod cell;
pub(crate) mod chart;
pub(crate) mod client;
pub(crate) mod empty;
pub(crate) mod evaluation;
mod histogram;
pub(crate) mod names;
pub(crate) mod promql;
#[cfg(test)]
pub(crate) mod read_back;
pub(crate) mod rewrite;
pub(crate) mod series;
pub(crate) mod stats;
pub(crate) mod summary;
mod tools;
pub(crate) mod union;
pub(crate) mod unit;
mod wire;

pub(crate) use tools::toolset;

//! Time series and PromQL, and their summaries and charts.

pub(crate) mod cell;
pub(crate) mod chart;
pub(crate) mod evaluation;
pub(crate) mod measure;
pub(crate) mod names;
pub(crate) mod period;
pub(crate) mod promql;
#[cfg(test)]
pub(crate) mod read_back;
pub(crate) mod rewrite;
pub(crate) mod series;
pub(crate) mod stats;
pub(crate) mod summary;
pub(crate) mod unit;

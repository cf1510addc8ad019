//! `query_prometheus`: any PromQL, summarised.

mod answer;
pub(crate) mod tools;

//! `query_prometheus`: any PromQL, summarised.

mod answer;
pub(super) mod recent;
mod tools;

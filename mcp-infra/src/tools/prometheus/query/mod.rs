//! `query_prometheus`: any PromQL, summarised.

pub(crate) mod tools;

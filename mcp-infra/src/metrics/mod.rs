//! `explore_metrics`: which metrics, labels and values exist.

mod loki_labels;
mod metadata;
mod search;
mod tools;

pub(crate) use metadata::Metadata;
pub(crate) use tools::toolset;

//! `explore_metrics`: which metrics, labels and values exist.

mod answer;
mod loki_labels;
mod search;
mod tools;

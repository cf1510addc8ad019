//! The national classification of economic activities, CNAE-2025 and CNAE-2009.

mod answer;
mod matches;
mod meaning;
mod search;
mod tools;

pub(crate) use tools::toolset;

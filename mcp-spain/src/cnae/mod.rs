//! The national classification of economic activities, CNAE-2025 and CNAE-2009.

mod client;
mod code;
mod matches;
mod meaning;
mod report;
mod search;
mod stem;
mod tables;
mod tools;
mod workbook;

pub(crate) use tools::toolset;

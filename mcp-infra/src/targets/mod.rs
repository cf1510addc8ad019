//! What Prometheus scrapes, and what it fails to.

mod client;
mod report;
mod surveyor;
mod tools;

pub(crate) use client::Targets;
pub(crate) use tools::toolset;

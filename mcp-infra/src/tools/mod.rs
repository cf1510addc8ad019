//! One folder for each toolset, under its public name.

pub(crate) mod alerts;
pub(crate) mod diagnose;
pub(crate) mod docker;
pub(crate) mod endpoints;
pub(crate) mod grafana;
pub(crate) mod host;
pub(crate) mod logs;
pub(crate) mod prometheus;

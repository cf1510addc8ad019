//! Prometheus, and the stores that speak its API.

pub(crate) mod client;
pub(crate) mod empty;
pub(crate) mod metadata;
pub(crate) mod periods;
pub(crate) mod targets;
pub(super) mod union;
mod wire;

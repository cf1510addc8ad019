//! Loki, directly or through Grafana.

mod client;
pub(crate) mod wire;

pub(crate) use client::{Loki, check};

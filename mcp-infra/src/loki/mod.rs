//! Loki, directly or through Grafana.

mod client;
mod pages;
pub(crate) mod wire;

pub(crate) use client::{Loki, check};
pub(crate) use pages::Pages;

//! Consolidated norms.

mod client;
mod wire;

//! Containers, from the Docker Engine API.

mod address;
pub(crate) mod client;
pub(crate) mod container;
mod context;
pub(crate) mod details;
pub(crate) mod disk;
pub(crate) mod events;
pub(crate) mod exit;
mod failure;
pub(crate) mod finder;
mod last_output;
mod log;
pub(crate) mod log_lines;
pub(crate) mod log_size;
mod pipe;
mod podman;
mod tls;
pub(crate) mod usage;
mod version;

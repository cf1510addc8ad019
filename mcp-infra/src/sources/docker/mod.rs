//! Containers, from the Docker Engine API.

mod address;
pub(crate) mod client;
pub(crate) mod container;
pub(crate) mod details;
pub(crate) mod disk;
pub(crate) mod events;
pub(crate) mod exit;
mod failure;
pub(crate) mod finder;
pub(crate) mod last_output;
mod log;
pub(crate) mod log_lines;
mod pipe;
mod podman;
pub(crate) mod usage;
mod version;

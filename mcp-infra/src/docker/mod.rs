//! Containers, from the Docker Engine API.

mod address;
mod client;
mod container;
mod disk;
mod events;
mod failure;
mod history;
mod inspection;
mod listing;
mod log;
mod log_lines;
mod observe;
mod several;
mod sighting;
mod surveyor;
mod tools;
mod trouble;
mod usage;

pub(crate) use tools::toolset;
pub(crate) use {
    client::{Docker, Engine},
    container::Container,
    disk::DiskUsage,
    log_lines::{LogLine, LogStream},
    several::find_each,
};

//! Containers, from the Docker Engine API.

mod address;
mod client;
mod container;
mod details;
mod disk;
mod events;
mod exit;
mod failure;
mod finder;
mod history;
mod inspection;
mod last_words;
mod listing;
mod log;
mod log_lines;
mod observe;
mod onset;
mod pipe;
mod podman;
mod project;
mod several;
mod sighting;
mod surveyor;
mod tools;
mod trouble;
mod usage;
mod version;

pub(crate) use tools::toolset;
pub(crate) use {
    client::Engine,
    container::Container,
    disk::DiskUsage,
    finder::Docker,
    log_lines::{LogLine, LogStream},
    several::find_each,
};

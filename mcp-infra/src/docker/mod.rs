//! Containers, from the Docker Engine API.

mod address;
mod client;
mod container;
mod log_lines;

#[allow(unused_imports)]
pub(crate) use {
    client::{Docker, Engine},
    container::Container,
    log_lines::{LogLine, LogStream},
};

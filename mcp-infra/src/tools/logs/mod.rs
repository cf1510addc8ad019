//! Logs from Docker, the journal and Loki, folded into patterns.

mod answer;
mod load;
mod summary;
mod systemd;
pub(crate) mod tools;

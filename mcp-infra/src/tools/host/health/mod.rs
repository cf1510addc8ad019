//! `get_server_health`: how one host is doing.

pub(super) mod answer;
mod hardware;
mod load;
mod summary;
mod tools;

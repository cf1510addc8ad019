//! This machine's processes, and the ports that they listen on.

mod listing;
mod sockets;
mod tools;

pub(crate) use tools::toolset;

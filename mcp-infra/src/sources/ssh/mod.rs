//! Other machines, through the system's `ssh`, which brings the user's aliases, agent, jump hosts and known hosts.

pub(crate) mod client;
pub(crate) mod commands;
pub(crate) mod destination;
pub(crate) mod pipes;
mod pool;
mod process;
mod shell;

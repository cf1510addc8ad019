//! The sites listed under `[endpoints]`: whether they are up, and how long their certificates last.

mod client;
mod findings;
mod surveyor;
mod tools;

pub(crate) use client::Sites;
pub(crate) use tools::toolset;

//! The sites listed under `[endpoints]`.

pub(crate) mod client;
pub(crate) mod visit;

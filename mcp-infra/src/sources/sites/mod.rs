//! The sites listed under `[endpoints]`.

pub(crate) mod client;

//! The sites listed under `[endpoints]`: whether they are up, and how long their certificates last.

mod findings;
mod surveyor;
pub(crate) mod tools;

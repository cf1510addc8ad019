//! Checking identifiers, typed or pasted.

mod pasted;
mod tools;

pub(crate) use tools::toolset;

//! What filing a tax return late costs, by art. 27 of the Ley General Tributaria.

mod cost;
mod report;
mod tools;

pub(crate) use tools::toolset;

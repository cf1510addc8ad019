//! One verdict from every source.

mod directory;
mod join;
mod picture;
mod sources;
mod summary;
#[cfg(test)]
mod tests;
mod tools;

pub(crate) use tools::toolset;

//! One verdict from every source.

mod completions;
mod directory;
mod flapping;
mod join;
mod picture;
mod prompts;
mod sources;
mod summary;
#[cfg(test)]
mod tests;
mod tools;

pub(crate) use tools::toolset;

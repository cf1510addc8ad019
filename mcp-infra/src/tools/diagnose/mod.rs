//! One verdict from every source.

mod completions;
mod diagnosis;
mod flapping;
mod host_names;
mod join;
mod prompts;
mod sources;
mod summary;
#[cfg(test)]
mod tests;
pub(crate) mod tools;

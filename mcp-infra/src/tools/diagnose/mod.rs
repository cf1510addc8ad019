//! One verdict from every source.

mod answer;
mod completions;
mod diagnosis;
mod flapping;
mod host_names;
mod join;
mod load;
mod period;
mod prompts;
mod sources;
mod summary;
#[cfg(test)]
mod tests;
pub(crate) mod tools;

//! The `docker` toolset: containers, and what is wrong with them.

mod answer;
mod history;
mod load;
pub(crate) mod onset;
mod project;
mod status;
mod surveyor;
pub(crate) mod tools;
mod trouble;

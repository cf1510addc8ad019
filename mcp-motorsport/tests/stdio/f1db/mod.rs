//! History, from a small release of F1DB that is made up here.

mod answers;
mod keeping;
mod queries;
pub(crate) mod release;
mod top_up;

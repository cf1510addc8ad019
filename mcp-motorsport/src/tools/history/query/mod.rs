//! Any other question about history, as SQL.

mod answer;
mod spelling;
mod tools;

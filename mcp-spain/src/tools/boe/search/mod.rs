//! Finding laws by their title or text.

mod answer;
mod tools;

//! Finding laws by their title or text.

mod tools;

//! The classification of any session since 1950, from whichever source has it.

mod answer;
mod load;
mod summary;
mod tools;

//! What a driver or a constructor achieved, and against whom.

mod answer;
mod head_to_head;
mod resolve;
mod tally;
mod tools;

pub(crate) use tally::POLE_BASIS;

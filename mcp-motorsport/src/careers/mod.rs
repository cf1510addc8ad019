//! What a driver or a constructor achieved, and against whom.

mod answer;
mod duel;
mod tally;
mod tools;
mod who;

pub(crate) use tally::{POLE_BASIS, is_pole};
pub(crate) use who::marque;

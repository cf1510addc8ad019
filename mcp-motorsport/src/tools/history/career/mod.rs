//! What a driver or a constructor achieved, and against whom.

mod answer;
mod duels;
mod head_to_head;
mod load;
mod tools;

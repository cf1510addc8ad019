//! One driver's laps in a session.

mod answer;
mod chart;
mod historical;
mod load;
mod tools;

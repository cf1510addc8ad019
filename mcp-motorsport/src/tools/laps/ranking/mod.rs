//! The whole field of one session, ranked by one measure.

mod answer;
mod by_best;
mod by_consistency;
mod by_gaps;
mod by_pace;
mod by_places;
mod measures;
mod notes;
mod places;
mod tools;
mod tyres;

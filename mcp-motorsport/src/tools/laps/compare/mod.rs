//! Two drivers in one session, by lap and by sector.

mod answer;
mod chart;
mod summary;
mod tools;
mod track_gap;

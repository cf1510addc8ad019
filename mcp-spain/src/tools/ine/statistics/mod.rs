//! INE's series and tables, and the search for them.

mod answer;
mod chart;
mod filters;
mod load;
mod municipality;
mod search;
mod tools;

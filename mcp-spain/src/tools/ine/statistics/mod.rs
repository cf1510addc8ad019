//! INE's series and tables, and the search for them.

mod answer;
mod chart;
mod filters;
mod income;
mod load;
mod municipality;
mod rates;
mod search;
mod tools;

//! Records among the winners and pole-sitters of a circuit or a span of years.

mod answer;
mod tally;
mod tools;

//! When a period set by a public administration ends, by art. 30 of Ley 39/2015.

mod answer;
mod count;
mod tools;

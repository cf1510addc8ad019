//! What changed in an article, or in a law, between two dates.

mod answer;
mod article;
mod history;
mod law;
mod lines;
mod redline;
mod tools;

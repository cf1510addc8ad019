//! What changed in an article, or in a law, between two dates.

mod article;
mod history;
mod law;
mod lines;
mod redline;
mod report;
mod tools;

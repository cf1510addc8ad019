//! Which articles of a law answer a question.

mod answer;
mod glossary;
mod laws;
mod passage;
mod question;
mod ranking;
mod scanner;
mod summary;
mod terms;
mod tools;

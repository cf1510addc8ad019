//! Which articles of a law deal with a subject.

mod answer;
mod excerpt;
mod ranking;
mod subject;
mod tools;

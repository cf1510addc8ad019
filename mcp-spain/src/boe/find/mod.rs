//! Which articles of a law deal with a subject.

mod excerpt;
mod ranking;
mod report;
mod subject;
mod tools;

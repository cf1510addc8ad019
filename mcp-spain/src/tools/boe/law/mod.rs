//! A law's status, its amendments and its contents.

mod answer;
mod contents;
mod tools;

pub(super) use contents::outline_on;

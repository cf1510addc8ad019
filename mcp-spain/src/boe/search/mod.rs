//! The search over consolidated legislation.

mod client;
mod filters;
mod grammar;
mod hit;
mod tools;

pub(super) use grammar::{Expression, Terms};
pub(super) use hit::{Hit, by_importance};

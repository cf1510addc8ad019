//! The search over consolidated legislation.

mod client;
mod grammar;
mod hit;

pub(super) use grammar::{Expression, Terms};
pub(super) use hit::{Hit, by_importance};

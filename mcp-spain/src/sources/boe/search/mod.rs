//! The search over consolidated legislation.

mod client;
mod filters;
mod grammar;
mod hit;

pub(crate) use filters::{Filters, Scope, Subject, parse_ranks};
pub(crate) use grammar::{Expression, Terms};
pub(crate) use hit::{Hit, by_importance};

//! The daily summaries of the BOE and the BORME.

mod client;
mod issue;
mod wire;

pub(crate) use client::{AT_ONCE, Batch};
pub(crate) use issue::{DailySummary, Filing, Gazette, Item};

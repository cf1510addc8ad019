//! A document of the BOE or the BORME, as it was published.

mod answer;
mod company;
mod tools;

pub(super) use answer::{ReferenceRow, entries, verdict};
pub(super) use company::{Company, Fit};

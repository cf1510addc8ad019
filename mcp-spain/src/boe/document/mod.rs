//! Single documents of the BOE and the BORME, as they were published.

mod client;
mod company;
mod id;
mod model;
mod report;
mod tools;
mod wire;

pub(super) use company::{Company, Fit};
pub(super) use id::DocumentId;
pub(super) use model::{Document, Entry};
pub(super) use report::{ReferenceRow, entries, verdict};

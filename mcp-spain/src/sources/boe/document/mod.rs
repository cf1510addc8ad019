//! Single documents of the BOE and the BORME, as they were published.

mod client;
mod id;
mod record;
mod wire;

pub(crate) use id::DocumentId;
pub(crate) use record::{Document, Entry, Reference};

//! Checks Verifactu records as AEAT would, as far as that can be done offline.

mod audit;
mod breakdown;
mod chain;
mod finding;
mod hash;
mod invoice;
mod qr;
mod record;
mod report;
mod structure;

pub(super) use audit::{Clock, audit};
pub(super) use finding::Effect;
pub(super) use report::{Show, Verification, report};

//! Checks Verifactu records as AEAT would, as far as that can be done offline.

mod answer;
mod audit;
mod breakdown;
mod chain;
mod common;
mod finding;
mod form;
mod hash;
mod header;
mod invoice;
mod layout;
mod line;
mod parties;
mod qr;
mod record;
mod regimes;
mod schema;

pub(super) use answer::{Show, Verification, answer};
pub(super) use audit::{Clock, audit};
pub(super) use finding::Effect;

//! Failed units and OOM kills, for `diagnose`.

mod findings;
pub(super) mod surveyor;
mod trouble;

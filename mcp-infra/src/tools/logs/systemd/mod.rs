//! Failed units and OOM kills, for `diagnose`.

mod findings;
pub(crate) mod surveyor;
pub(crate) mod trouble;

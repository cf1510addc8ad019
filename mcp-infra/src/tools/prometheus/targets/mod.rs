//! What Prometheus scrapes, and what it fails to.

pub(crate) mod answer;
mod surveyor;
pub(crate) mod tools;

//! Types and pure reasoning. Nothing here does I/O, and the time is a parameter.

pub(crate) mod alerts;
pub(crate) mod exporters;
pub(crate) mod host;
pub(crate) mod identity;
pub(crate) mod logs;
pub(crate) mod metrics;
pub(crate) mod survey;
pub(crate) mod thresholds;
pub(crate) mod time;
pub(crate) mod units;
pub(crate) mod vitals;
pub(crate) mod wording;

//! Alerts, whoever reported them, and what each is about.

pub(crate) mod alert;
pub(crate) mod merge;
pub(crate) mod topic;

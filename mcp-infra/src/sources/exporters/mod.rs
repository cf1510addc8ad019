//! Faults that exporters' series show, found by a table of rules with no alert rule written.

pub(crate) mod client;
pub(crate) mod history;
pub(crate) mod hit;

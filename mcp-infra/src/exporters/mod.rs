//! Faults that exporters' series show, found by a table of rules with no alert rule written.

mod client;
mod history;
mod hit;
mod rule;
mod surveyor;
mod table;
mod template;

pub(crate) use client::Exporters;
pub(crate) use rule::topic_of_alert;
pub(crate) use table::{INACTIVE_ARRAYS, PENDING_SECTORS, REALLOCATED_SECTORS, SMART_VERDICT};

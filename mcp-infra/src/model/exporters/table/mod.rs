//! The rules, by what they watch. One more exporter is one more entry, and a case in `tests/real_servers/exporters`.
//!
//! Every metric and label name is from its exporter's documentation or source.

mod drives;
mod hosts;
mod kubernetes;
mod proxmox;
mod services;

pub(crate) use drives::{PENDING_SECTORS, REALLOCATED_SECTORS, SMART_VERDICT};
pub(crate) use hosts::INACTIVE_ARRAYS;

use super::rule::Rule;

pub(crate) fn rules() -> impl Iterator<Item = &'static Rule> {
    [hosts::RULES, drives::RULES, services::RULES, kubernetes::RULES, proxmox::RULES].into_iter().flatten()
}

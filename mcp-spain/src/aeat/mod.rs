//! AEAT's tax calendar: which returns are due, and when.

mod engine;
mod forms;
mod ics;
mod notes;
mod period;
mod prompts;
mod published;
mod question;
mod report;
mod single;
mod summary;
mod taxpayer;
mod tools;

pub(crate) use single::deadline_of;
pub(crate) use taxpayer::{BusinessType, Territory};
pub(crate) use tools::toolset;

pub(crate) fn grounds() -> mcp_common::Result<&'static [crate::rules::Grounds]> {
    Ok(&forms::load()?.rests_on)
}

//! AEAT's tax calendar: which returns are due, and when.

mod answer;
mod engine;
mod forms;
mod ics;
mod notes;
mod period;
mod prompts;
mod published;
mod question;
mod single;
mod summary;
mod taxpayer;
mod tools;

pub(super) use prompts::{late_return, quarter_obligations};
pub(super) use single::deadline_of;
pub(crate) use taxpayer::{BusinessType, Territory};

pub(crate) fn legal_basis() -> mcp_common::Result<&'static [crate::model::legal_basis::LegalBasis]> {
    Ok(&forms::load()?.rests_on)
}

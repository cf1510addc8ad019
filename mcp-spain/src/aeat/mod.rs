//! AEAT's tax calendar: which returns are due, and when.

mod engine;
mod forms;
mod ics;
mod period;
mod prompts;
mod published;
mod question;
mod report;
mod single;
mod taxpayer;
mod tools;

pub(crate) use single::deadline_of;
pub(crate) use taxpayer::Territory;
pub(crate) use tools::toolset;

//! The daily summaries of the BOE and the BORME.

mod client;
mod companies;
mod days;
mod filters;
mod hints;
mod period;
mod prompts;
mod query;
mod report;
mod sections;
mod summary;
mod tools;
mod wire;

pub(super) use prompts::boe_for_my_trade;

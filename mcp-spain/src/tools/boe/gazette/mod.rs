//! The daily summaries of the BOE and the BORME.

mod answer;
mod companies;
mod days;
mod filters;
mod hints;
mod load;
mod period;
mod prompts;
mod query;
mod sections;
mod tools;

pub(super) use prompts::boe_for_my_trade;

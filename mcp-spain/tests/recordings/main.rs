//! The real binary over stdio, against recorded replies of the real services.
#![cfg(test)]

mod any_input;
mod articles;
mod calendar;
mod catastro;
mod charts;
mod cnae;
mod documents;
mod figures;
mod finding;
mod get_law;
mod ine;
mod invoice_schema;
mod law_force;
mod promise;
mod protocol;
mod publishers;
mod released;
mod search_boe;
mod study;
mod upkeep;
mod verifactu;

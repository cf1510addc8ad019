//! Updating a housing rent by the CPI or the IRAV.

mod contract;
mod law;
mod report;
mod step;
mod tools;

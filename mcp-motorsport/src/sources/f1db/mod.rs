//! F1DB: every result, grid, table and pit stop since 1950, downloaded as one file and loaded into SQLite.

mod additions;
mod client;
mod database;
mod entrants;
mod free_query;
mod import;
mod races;
mod records;
mod store;
mod tables;
mod tallies;

pub(super) use additions::Addition;
pub(crate) use client::{F1db, NAME};
pub(crate) use database::Database;
pub(crate) use free_query::{Found, LONGEST_QUERY};
pub(crate) use races::Cars;

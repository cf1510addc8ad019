//! Jolpica: calendars, results and standings from 1950.

mod client;
mod find;
mod wire;

pub(crate) use client::{Jolpica, Listed, NAME, PAGE_ROWS};
pub(crate) use find::{circuit_named, race_named};
pub(crate) use wire::{Circuit, Constructor, Driver, Finish, Qualifier, Race, number, optional_number};

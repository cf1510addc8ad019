//! The statistics of the Instituto Nacional de Estadística.

mod catalogue;
mod client;
mod series;
mod wire;

pub(crate) use catalogue::{CATALOGUE, Catalogue, Income, Indicator, Measure};
pub(crate) use client::{Ine, NAME, table_too_large};
#[cfg(test)]
pub(crate) use series::Status;
pub(crate) use series::{Facet, Point, Series};
pub(crate) use wire::{Entry, Moment};

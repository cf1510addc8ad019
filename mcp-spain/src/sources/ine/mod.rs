//! The statistics of the Instituto Nacional de Estadística.

mod catalogue;
mod client;
mod series;
mod wire;

pub(crate) use catalogue::{CATALOGUE, Catalogue, Indicator};
pub(crate) use client::{Ine, NAME, is_too_large};
pub(crate) use series::{Facet, Point, Series};
pub(crate) use wire::{Entry, Moment};

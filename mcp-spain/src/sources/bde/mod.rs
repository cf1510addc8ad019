//! The official mortgage rates of the Banco de España.

mod catalogue;
mod client;
mod wire;

pub(crate) use catalogue::{RATES, Rate, Rates};
pub(crate) use client::{Bde, Depth, NAME};
pub(crate) use wire::History;

//! Properties in the Catastro, by reference, address, coordinates or rural parcel number.

mod address;
mod answer;
mod chart;
mod interior;
mod load;
mod names;
mod question;
mod summary;
mod tools;

pub(crate) use question::{Point, Town};
pub(crate) use tools::toolset;

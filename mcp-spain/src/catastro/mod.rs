//! Properties in the Catastro, by reference, address, coordinates or rural parcel number.

mod address;
mod chart;
mod client;
mod interior;
mod lookup;
mod model;
mod names;
mod outline;
mod question;
mod report;
mod summary;
mod tools;
mod wire;

pub(crate) use tools::toolset;

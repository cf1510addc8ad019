//! The public services of the Dirección General del Catastro.

mod client;
mod outline;
mod property;
mod wire;

pub(crate) use client::{Catastro, Point, SERVICE, Town};
pub(crate) use outline::{Geometry, Outline};
pub(crate) use property::{Crop, Listing, Missing, NearbyParcel, Part, Property, Street, StreetNumber, Unit};

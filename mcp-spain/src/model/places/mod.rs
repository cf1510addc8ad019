//! Spain's provinces and autonomous communities.

pub(crate) mod legislature;
mod province;
mod region;

pub(crate) use province::Province;
pub(crate) use region::{REGIONS, Region};

//! Spain's provinces and autonomous communities.

mod province;
mod region;

pub(crate) use province::Province;
pub(crate) use region::{REGIONS, Region};

//! What several toolsets work out from the sources. Only its `load.rs` files fetch.

pub(crate) mod championship;
pub(crate) mod chart;
pub(crate) mod classification;
mod kept;
pub(crate) mod sessions;
pub(crate) mod timing;

//! What the charts of several toolsets share.

mod lines;
pub(crate) mod livery;
pub(crate) mod shading;

pub(crate) use lines::{by_lap, gap_panel};

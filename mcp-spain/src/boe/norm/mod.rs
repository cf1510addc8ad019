//! A consolidated norm: its metadata, its blocks, and the wording of each on any date.

mod attribution;
mod block;
mod client;
mod label;
mod locate;
mod mentions;
mod model;
mod note;
mod numerals;
mod outline;
mod place;
mod prose;
mod wire;

pub(super) use block::{Block, Standing, Version, essence};
pub(super) use locate::{Located, Names};
pub(super) use mentions::{Coverage, Listing, Mention, Owner, listings};
#[cfg(test)]
pub(super) use model::{Coded, Metadata};
pub(super) use model::{Norm, Reference};
pub(super) use note::{Note, NoteKind};
pub(super) use outline::{NoSection, Section, SectionPath};
pub(super) use place::Place;
pub(super) use prose::{Pattern, day_after_term, day_after_years, pattern, plain, read_day};

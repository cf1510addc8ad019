//! A consolidated norm: its metadata, its blocks, and the wording of each on any date.

mod attribution;
mod block;
mod client;
mod label;
mod locate;
mod model;
mod note;
mod numerals;
mod outline;
mod place;
mod wire;

pub(super) use block::{Block, Standing, Version, essence};
pub(super) use locate::{Located, Names};
#[cfg(test)]
pub(super) use model::{Coded, Metadata};
pub(super) use model::{Norm, Reference};
pub(super) use note::{Note, NoteKind};
pub(super) use outline::{NoSection, Section, SectionPath};
pub(super) use place::Place;

//! A consolidated norm: its metadata, its blocks, and the wording of each on any date.

mod attribution;
mod block;
mod client;
mod label;
mod locate;
mod model;
mod numerals;
mod outline;
mod place;
mod wire;

#[allow(unused_imports)]
pub(super) use {
    block::{Block, Note, NoteKind, Standing, Version, is_repeal_mark},
    locate::Located,
    model::{Coded, Metadata, Norm, Reference},
    outline::{NoSection, Section, SectionPath},
    place::Place,
};

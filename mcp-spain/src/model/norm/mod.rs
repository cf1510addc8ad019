//! A consolidated norm: its metadata, its blocks, and the wording of each on any date.

mod block;
mod label;
mod locate;
mod mentions;
mod note;
mod numerals;
mod outline;
mod place;
mod places;
mod prose;
mod record;

pub(crate) use block::{Block, Standing, Version, comparable_text};
pub(crate) use locate::{Located, Names};
pub(crate) use mentions::{Coverage, Listing, Mention, Owner, listings};
pub(crate) use note::{Note, NoteKind};
pub(crate) use outline::{NoSection, Section, SectionPath};
pub(crate) use place::Place;
pub(crate) use prose::{Pattern, day_after_term, day_after_years, pattern, plain, read_day};
pub(crate) use record::{Coded, Metadata, Norm, Reference};

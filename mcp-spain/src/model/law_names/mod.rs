//! The ways to name a law: its rank, its ELI, and the usual names of the well-known ones.

mod eli;
mod known;
mod rank;

pub(crate) use eli::Eli;
#[cfg(test)]
pub(crate) use known::DATA;
pub(crate) use known::{KnownLaw, LAWS};
pub(crate) use rank::Rank;

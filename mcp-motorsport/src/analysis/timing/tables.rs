//! OpenF1's tables of one session, from which the lap model is built.

use crate::sources::openf1::{ControlRow, LapRow, PitRow, ResultRow, StintRow};

/// A table that could not be fetched is empty.
#[derive(Clone, Copy)]
pub(crate) struct Tables<'a> {
    pub laps: &'a [LapRow],
    pub stints: &'a [StintRow],
    pub pits: &'a [PitRow],
    pub results: &'a [ResultRow],
    pub control: &'a [ControlRow],
}

//! Fetches the starting grid of a race or sprint.

use jiff::Timestamp;
use mcp_common::Result;
use serde::Deserialize;

use super::places::Grid;
use crate::openf1::{self, OpenF1, Row, Scope};
use crate::sessions::{Kind, Resolved};

#[derive(Deserialize)]
struct SlotRow {
    driver_number: u32,
    position: Option<usize>,
}

impl Row for SlotRow {
    const ENDPOINT: &'static str = "starting_grid";
}

#[derive(Deserialize)]
struct PositionRow {
    driver_number: u32,
    date: Timestamp,
    position: usize,
}

impl Row for PositionRow {
    const ENDPOINT: &'static str = "position";
}

/// OpenF1 files the grid under the qualifying session. Without it, each car's first position in the race is its slot.
pub(super) async fn grid(openf1: &OpenF1, found: &Resolved) -> Result<Grid> {
    let set_by = if found.session.kind == Kind::Sprint { Kind::SprintQualifying } else { Kind::Qualifying };
    let mut failure = None;
    if let Some(qualifying) = found.meeting.sessions.iter().find(|session| session.kind == set_by) {
        // Penalties change the grid until the race, so it ages with the race.
        match openf1.table::<SlotRow>(Scope::session(qualifying.key, found.session.end)).await {
            Ok(slots) if slots.is_empty() => {}
            Ok(slots) => {
                return Ok(slots.iter().filter_map(|slot| Some((slot.driver_number, slot.position?))).collect());
            }
            Err(error) => failure = Some(error),
        }
    }
    let changes = openf1.table::<PositionRow>(found.scope()).await.map_err(|error| found.failed(error))?;
    let Some(first) = changes.iter().map(|change| change.date).min() else {
        return Err(
            failure.map_or_else(|| openf1::has_no("starting grid", &found.title()), |error| found.failed(error))
        );
    };
    let opening = changes.iter().filter(|change| change.date == first);
    Ok(opening.map(|change| (change.driver_number, change.position)).collect())
}

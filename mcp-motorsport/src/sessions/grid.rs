//! Fetches a starting grid.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use mcp_common::{Result, call};
use serde::Deserialize;

use super::{Kind, Resolved};
use crate::openf1::{OpenF1, Row, Scope};

/// Each car's place at the start.
pub(crate) type Grid = BTreeMap<u32, u32>;

/// A car's slot.
#[derive(Deserialize)]
pub(crate) struct GridRow {
    driver_number: u32,
    position: Option<u32>,
}

impl Row for GridRow {
    const ENDPOINT: &'static str = "starting_grid";
}

#[derive(Deserialize)]
struct PositionRow {
    driver_number: u32,
    date: Timestamp,
    position: u32,
}

impl Row for PositionRow {
    const ENDPOINT: &'static str = "position";
}

pub(crate) fn slots(rows: &[GridRow]) -> Grid {
    rows.iter().filter_map(|row| Some((row.driver_number, row.position?))).collect()
}

/// The grid that a race or sprint started from, or that a qualifying session set. It may be empty.
///
/// OpenF1 files it under the qualifying session. Without it, each car's first position in the race is its slot.
pub(crate) async fn grid(openf1: &OpenF1, found: &Resolved) -> Result<Arc<Vec<GridRow>>> {
    let kinds = match found.session.kind {
        Kind::Race | Kind::Qualifying => [Kind::Qualifying, Kind::Race],
        Kind::Sprint | Kind::SprintQualifying => [Kind::SprintQualifying, Kind::Sprint],
        Kind::Practice(_) => return Ok(Arc::default()),
    };
    let [qualifying, race] =
        kinds.map(|kind| found.meeting.sessions.iter().find(|session| session.kind == kind && !session.cancelled));
    // Penalties change the grid until the race, so it ages with the race.
    let end = race.unwrap_or(&found.session).end;
    let filed = match qualifying {
        Some(qualifying) => openf1.table::<GridRow>(Scope::session(qualifying.key, end)).await,
        None => Ok(Arc::default()),
    };
    let is_filed = filed.as_ref().is_ok_and(|rows| rows.iter().any(|row| row.position.is_some()));
    let Some(race) = race.filter(|race| !is_filed && race.start <= call::now()) else { return filed };

    let changes = openf1.table::<PositionRow>(Scope::session(race.key, end)).await?;
    let Some(first) = changes.iter().map(|change| change.date).min() else { return filed };
    let opening = changes.iter().filter(|change| change.date == first);
    let slot = |change: &PositionRow| GridRow { driver_number: change.driver_number, position: Some(change.position) };
    Ok(Arc::new(opening.map(slot).collect()))
}

//! Fetches the calendar, and a session's drivers and starting grid.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures_util::future::try_join;
use mcp_common::{Error, Result, call};

use super::calendar::Calendar;
use super::{Field, ResolvedSession};
use crate::analysis::kept::{Edition, Kept};
use crate::model::session_kind::SessionKind;
use crate::sources::openf1::{GridRow, OpenF1, PositionRow, Scope};

/// Each car's place at the start.
pub(crate) type Grid = BTreeMap<u32, u32>;

pub(crate) fn slots(rows: &[GridRow]) -> Grid {
    rows.iter().filter_map(|row| Some((row.driver_number, row.position?))).collect()
}

/// The grid that a race or sprint started from, or that a qualifying session set. It may be empty.
///
/// OpenF1 files it under the qualifying session. Without it, each car's first position in the race is its slot.
pub(crate) async fn grid(openf1: &OpenF1, found: &ResolvedSession) -> Result<Arc<Vec<GridRow>>> {
    let kinds = match found.session.kind {
        SessionKind::Race | SessionKind::Qualifying => [SessionKind::Qualifying, SessionKind::Race],
        SessionKind::Sprint | SessionKind::SprintQualifying => [SessionKind::SprintQualifying, SessionKind::Sprint],
        SessionKind::Practice(_) => return Ok(Arc::default()),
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

pub(crate) async fn calendar(openf1: &OpenF1) -> Result<Arc<Calendar>> {
    static KEPT: Kept<[Edition; 2], Calendar> = Kept::new();
    let (meetings, sessions) = try_join(openf1.calendar(), openf1.calendar()).await?;
    let editions = [Edition::of(Some(&meetings)), Edition::of(Some(&sessions))];
    Ok(KEPT.or_build(editions, || Calendar::new(&meetings, &sessions)))
}

impl ResolvedSession {
    pub(crate) fn scope(&self) -> Scope {
        Scope::session(self.session.key, self.session.end)
    }

    /// Adds which session a failed fetch was for, since the caller may not have named it.
    pub(crate) fn failed(&self, error: Error) -> Error {
        error.with_context(format!("The session asked for was the {}.", self.title()))
    }
}

/// The session's drivers. Where its own list has holes, the rest of the weekend fills them.
pub(crate) async fn field(openf1: &OpenF1, found: &mut ResolvedSession) -> Result<Field> {
    let rows = openf1.table(found.scope()).await.map_err(|error| found.failed(error))?;
    let mut field = Field::new(&rows);
    if field.has_gaps() {
        let end = found.meeting.sessions.last().unwrap_or(&found.session).end;
        let weekend = openf1.table(Scope::meeting(found.meeting.key, end)).await;
        let filled = weekend.is_ok_and(|rows| field.fill_from(Field::new(&rows)));
        let remedy = if filled { "; the rest is from the weekend's other sessions" } else { "" };
        found.notes.push(format!("OpenF1's list of drivers for this session is incomplete{remedy}."));
    }
    Ok(field)
}

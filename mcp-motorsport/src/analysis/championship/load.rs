//! Fetches a table, and works out how far its season had got.

use mcp_common::{Result, call};

use crate::model::race::{Race, year_of};
use crate::model::scoring::{self, Weekend};
use crate::model::session_kind::SessionKind;
use crate::model::standings::{Championship, Standing};
use crate::sources::history::{Archive, History};

pub(crate) struct Season {
    pub(crate) year: u16,
    pub(crate) kind: Championship,
    pub rows: Vec<Standing>,
    /// Races that the table holds.
    pub(crate) counted: usize,
    /// The rounds still to come, or `None` when the calendar could not be had.
    pub(crate) left: Option<Vec<Race>>,
    /// The table already holds the sprint of the first round left.
    pub(crate) sprint_counted: bool,
    pub(crate) notes: Vec<String>,
}

pub(crate) fn this_year() -> u16 {
    year_of(call::now())
}

/// The table after `round`, or the latest. It is F1DB's, unless points may have been scored since.
pub(crate) async fn season(
    history: &History,
    year: u16,
    kind: Championship,
    round: Option<usize>,
) -> Result<Option<Season>> {
    let jolpica = history.jolpica();
    let newer = season_in(&jolpica, year, kind, round);
    let f1db = match history.f1db().await {
        Ok(f1db) => f1db,
        Err(first) => {
            call::note(format!("This is from Jolpica, because {first}"));
            return newer.await.map_err(|second| second.with_context(format!("Also, {first}")));
        }
    };
    let Some(mut kept) = season_in(&f1db, year, kind, round).await? else {
        return if f1db.has_all_of(year) { Ok(None) } else { newer.await };
    };
    let has_begun = |next: &Race| next.start_of(SessionKind::Sprint).unwrap_or(&next.start).earliest() <= call::now();
    if round.is_some() || !kept.left.iter().flatten().next().is_some_and(has_begun) {
        return Ok(Some(kept));
    }
    match newer.await {
        Ok(Some(newer)) if newer.counted >= kept.counted => return Ok(Some(newer)),
        Ok(_) => {}
        Err(error) => kept.notes.push(format!("This is F1DB's latest table. A later one could not be had: {error}")),
    }
    Ok(Some(kept))
}

/// The same from one source. `None` if it has no such table.
pub(crate) async fn season_in(
    archive: &Archive,
    year: u16,
    kind: Championship,
    round: Option<usize>,
) -> Result<Option<Season>> {
    let Some(list) = archive.standings(year, kind, round).await? else { return Ok(None) };
    let is_past = year < this_year();
    let is_modelled = year >= scoring::all_results_count_from(kind);
    let counted = if is_modelled { list.races_counted(is_past) } else { list.round };
    let mut notes = Vec::new();
    let left = if is_past && archive.has_all_of(year) && round.is_none() && counted == list.round {
        Some(Vec::new())
    } else {
        match archive.calendar(year).await {
            Ok(races) if races.len() >= list.round => Some(races.into_iter().skip(counted).collect()),
            Ok(_) => {
                notes.push(format!(
                    "{}'s calendar is shorter than its table, so the title is not judged.",
                    archive.name()
                ));
                None
            }
            Err(error) => {
                notes.push(format!("The calendar could not be fetched, so the title is not judged. {error}"));
                None
            }
        }
    };
    let mut sprint_counted = false;
    if counted < list.round {
        notes.push(format!(
            "{} labels this table round {}, but its wins add up to {counted}, so that race is not in it yet.",
            archive.name(),
            list.round
        ));
        if left.iter().flatten().next().is_some_and(|next: &Race| next.has_sprint()) {
            let before = match counted {
                0 => Some(0.0),
                _ => archive.standings(year, kind, Some(counted)).await.ok().flatten().map(|list| list.total_points()),
            };
            sprint_counted = before.is_some_and(|before| list.total_points() > before);
            if before.is_none() {
                notes.push("Whether it holds that round's sprint is unknown; the sprint counts as to come.".to_owned());
            }
        }
    }
    Ok(Some(Season { year, kind, rows: list.rows, counted, left, sprint_counted, notes }))
}

impl Season {
    pub(crate) fn is_over(&self) -> bool {
        self.left.as_ref().is_some_and(Vec::is_empty)
    }

    /// Those who are not disqualified or excluded, the leader first.
    pub(crate) fn contenders(&self) -> impl Iterator<Item = &Standing> {
        self.rows.iter().filter(|row| row.sanction.is_none())
    }

    /// What each round left offers. `None` if that is unknown, or if scores could be dropped.
    pub(crate) fn weekends(&self) -> Option<Vec<Weekend>> {
        let left = self.left.as_ref().filter(|_| self.year >= scoring::all_results_count_from(self.kind))?;
        let weekend = |(index, race): (usize, &Race)| {
            let has_sprint = race.has_sprint() && !(index == 0 && self.sprint_counted);
            Weekend::new(self.year, self.kind, has_sprint, index + 1 == left.len())
        };
        Some(left.iter().enumerate().map(weekend).collect())
    }
}

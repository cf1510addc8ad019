//! Years, Grands Prix and drivers to pick from. Each season's list is fetched once and cached, whatever is typed.

use mcp_common::{Arguments, Completer, Error, Result, Suggestion, call};

use crate::analysis::championship::{self, this_year};
use crate::analysis::sessions::nicknames;
use crate::model::race::{Driver, Race};
use crate::model::standings::{Championship, Standing};
use crate::sources::history::History;

const FIRST_YEAR: u16 = 1950;

/// The `year` argument, which must be a season that has begun.
pub(super) fn year(arguments: &Arguments) -> Result<Option<u16>> {
    let read = |text: &str| {
        let year = text.parse().ok().filter(|year| (FIRST_YEAR..=this_year()).contains(year));
        year.ok_or_else(|| Error::caller(format!("`year` must be a season from {FIRST_YEAR} to {}.", this_year())))
    };
    arguments.get("year").map(read).transpose()
}

pub(crate) fn years() -> Completer {
    Completer::new((), |(), _, _| async {
        Ok((FIRST_YEAR..=this_year()).rev().map(|year| year.to_string()).collect::<Vec<_>>())
    })
}

/// By name, the latest first.
pub(crate) fn grands_prix(history: &History) -> Completer {
    Completer::new(history.clone(), |history, _, filled| async move {
        let races = races_held(&history, &filled).await?;
        Ok(races.iter().rev().map(|race| known_by(race, Suggestion::new(&race.name))).collect::<Vec<_>>())
    })
}

/// By number, though a name finds one too.
pub(crate) fn rounds(history: &History) -> Completer {
    Completer::new(history.clone(), |history, _, filled| async move {
        let races = races_held(&history, &filled).await?;
        Ok(races.iter().map(|race| known_by(race, Suggestion::new(race.round.to_string()))).collect::<Vec<_>>())
    })
}

/// In the order of the championship.
pub(crate) fn drivers(history: &History) -> Completer {
    Completer::new(history.clone(), |history, _, filled| async move {
        for year in seasons(&filled)? {
            if let Some(season) = championship::season_in(&history.jolpica(), year, Championship::Drivers, None).await?
            {
                return Ok(season.rows.iter().filter_map(Standing::driver).map(driver).collect());
            }
        }
        Ok(Vec::new())
    })
}

fn driver(driver: &Driver) -> Suggestion {
    let other_names = driver.code.as_deref().into_iter().chain(nicknames(&driver.family_name).iter().copied());
    other_names.fold(Suggestion::new(driver.full_name()), Suggestion::also)
}

fn known_by(race: &Race, suggestion: Suggestion) -> Suggestion {
    race.circuit.names().into_iter().fold(suggestion.also(&race.name).also(race.round.to_string()), Suggestion::also)
}

/// The year filled in. Without one, this year, and then the last for the winter before the first race.
fn seasons(filled: &Arguments) -> Result<Vec<u16>> {
    Ok(year(filled)?.map_or_else(|| vec![this_year(), this_year() - 1], |year| vec![year]))
}

async fn races_held(history: &History, filled: &Arguments) -> Result<Vec<Race>> {
    for year in seasons(filled)? {
        let mut races = history.calendar(year).await?;
        races.retain(|race| race.start.earliest() <= call::now());
        if !races.is_empty() {
            return Ok(races);
        }
    }
    Ok(Vec::new())
}

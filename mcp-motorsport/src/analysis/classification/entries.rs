//! Each source's rows as entries of a classification.

use super::model::Entry;
use crate::analysis::sessions::Driver;
use crate::model::race::{self, Finish, Outcome, Qualifier};
use crate::sources::openf1::ResultRow;

fn entrant(driver: &race::Driver, team: &race::Constructor, number: Option<u32>) -> Entry {
    Entry {
        name: driver.full_name(),
        surname: driver.family_name.clone(),
        code: driver.code.clone(),
        number,
        team: Some(team.name.clone()),
        ..Entry::default()
    }
}

pub(crate) fn race_entry(finish: &Finish) -> Entry {
    Entry {
        position: finish.position,
        grid: finish.grid.filter(|&grid| grid > 0 || finish.laps.is_some_and(|laps| laps > 0)),
        laps: finish.laps,
        outcome: finish.outcome,
        cause: finish.cause.clone(),
        points: finish.points,
        times: vec![finish.time],
        best_lap: finish.best_lap,
        ..entrant(&finish.driver, &finish.constructor, finish.number)
    }
}

/// `race` is the result that followed, for the grid.
pub(crate) fn qualifying_entry(row: &Qualifier, race: &[Finish]) -> Entry {
    let finish = race.iter().find(|finish| finish.driver.id == row.driver.id);
    Entry {
        position: row.position,
        outcome: row.outcome,
        times: row.times.into(),
        grid: finish.and_then(|finish| race_entry(finish).grid),
        took_pole: finish.is_some_and(|finish| finish.took_pole),
        ..entrant(&row.driver, &row.constructor, row.number)
    }
}

/// The starting order, for a year whose qualifying is not on record.
pub(crate) fn grid_entries(race: &[Finish]) -> Vec<Entry> {
    let started = race.iter().filter(|finish| finish.grid.is_some_and(|grid| grid > 0));
    let mut entries: Vec<_> = started
        .map(|finish| Entry { grid: finish.grid, ..entrant(&finish.driver, &finish.constructor, finish.number) })
        .collect();
    entries.sort_by_key(|entry| entry.grid);
    entries
}

pub(crate) fn timed_entry(row: &ResultRow, driver: Option<Driver>, is_race: bool) -> Entry {
    let outcome = match (row.dsq, row.dns, row.dnf) {
        (Some(true), ..) => Outcome::Disqualified,
        (_, Some(true), _) => Outcome::DidNotStart,
        (.., Some(true)) if is_race => Outcome::Retired,
        _ if row.position.is_none() => Outcome::NotClassified,
        _ => Outcome::Finished,
    };
    let surname = driver.as_ref().map_or_else(|| format!("Car {}", row.driver_number), |driver| driver.surname.clone());
    let (name, code, team) = driver.map(|driver| (driver.full_name, driver.code, driver.team)).unwrap_or_default();
    Entry {
        position: row.position.filter(|_| outcome != Outcome::Disqualified),
        name: name.unwrap_or_else(|| surname.clone()),
        surname,
        code,
        number: Some(row.driver_number),
        team,
        laps: row.number_of_laps,
        outcome,
        points: row.points,
        times: row.times(),
        ..Entry::default()
    }
}

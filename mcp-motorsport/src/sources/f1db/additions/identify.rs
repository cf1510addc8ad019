//! Which of F1DB's rounds, drivers and constructors another source means. One that F1DB lacks is added.

use mcp_common::text;
use rusqlite::{Connection, Result, Row, params};

use crate::model::competitor::bare_team_name;
use crate::model::names;
use crate::model::race::{Circuit, Constructor, Driver, Race};
use crate::sources::f1db::database::{Database, rows};
use crate::sources::f1db::races::{CIRCUIT, circuit};

/// Puts the race in the calendar, and gives its round. The sources can number rounds differently, so it is found by date.
pub(super) fn round(connection: &Connection, database: &Database, race: &Race, previous: (u16, u32)) -> Result<u32> {
    let listed = database.upcoming.iter().find(|listed| listed.is_weekend_of(race.start.earliest()));
    let lowest = if previous.0 == race.year { previous.1 + 1 } else { 1 };
    let round = listed.map_or(race.round, |listed| listed.round).max(lowest);
    let (name, circuit) = match listed {
        Some(listed) => (&listed.name, listed.circuit.name.clone()),
        None => (&race.name, circuit_name(connection, &race.circuit)?),
    };
    connection.execute("INSERT OR IGNORE INTO grands_prix VALUES (?1, ?1, ?1)", [name])?;
    connection.execute(
        "REPLACE INTO calendar (year, round, date, grand_prix, circuit, laps) VALUES (?, ?, ?, ?, ?, ?)",
        params![
            race.year,
            round,
            race.start.date.to_string(),
            name,
            circuit,
            race.results.first().and_then(|it| it.laps)
        ],
    )?;
    Ok(round)
}

fn circuit_name(connection: &Connection, theirs: &Circuit) -> Result<String> {
    let known = rows(connection, &format!("SELECT {CIRCUIT} FROM circuits"), &[], circuit)?;
    let is_it = |ours: &Circuit| ours.own_names().any(|one| theirs.own_names().any(|other| names::same(one, other)));
    if let Some(found) = known.into_iter().find(is_it) {
        return Ok(found.name);
    }
    connection.execute(
        "INSERT INTO circuits VALUES (?1, ?1, ?2, ?3, NULL, ?1)",
        params![theirs.name, theirs.locality, theirs.country],
    )?;
    Ok(theirs.name.clone())
}

/// Their id. The sources spell names differently, but seldom differ on both the surname and the birthday.
pub(super) fn driver(connection: &Connection, driver: &Driver) -> Result<String> {
    let (name, born) = (driver.full_name(), driver.date_of_birth.map(|born| born.to_string()));
    let sql = "SELECT id, driver, born IS :born FROM drivers WHERE born = :born OR driver = :name";
    let read = |row: &Row| Ok((row.get(0)?, row.get(1)?, row.get(2)?));
    let near: Vec<(String, String, bool)> = rows(connection, sql, &[(":born", &born), (":name", &name)], read)?;
    let surname = names::words(&driver.family_name);
    let has_surname = |known: &str| names::words(known).iter().any(|word| surname.contains(word));
    let found = near.into_iter().filter(|(_, known, _)| has_surname(known)).max_by_key(|(.., same_day)| *same_day);
    if let Some((id, ..)) = found {
        return Ok(id);
    }
    connection.execute(
        "INSERT INTO drivers (driver, id, full_name, surname, born, code) VALUES (?1, ?1, ?1, ?2, ?3, ?4)",
        params![name, driver.family_name, born, driver.code],
    )?;
    Ok(name)
}

/// Its id. Among the latest season's teams a part of the name will do, or its initials: Sauber is Kick Sauber, and RB
/// is Racing Bulls.
pub(super) fn constructor(connection: &Connection, team: &Constructor) -> Result<String> {
    let sql =
        "SELECT id, constructor, last_year IS (SELECT max(year) FROM races) FROM constructors ORDER BY last_year DESC";
    let known: Vec<(String, String, bool)> =
        rows(connection, sql, &[], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))?;
    let bare = bare_team_name(&team.name);
    let is_same = |name: &str| bare_team_name(name) == bare;
    let is_part = |name: &str| text::words(name).contains(&bare);
    let is_initials = |name: &str| text::words(name).iter().filter_map(|word| word.chars().next()).eq(bare.chars());
    let current = |fits: &dyn Fn(&str) -> bool| {
        known.iter().filter(|(_, name, is_current)| *is_current && fits(name)).collect::<Vec<_>>()
    };
    // Red Bull has the same initials, and goes by its own name.
    let by_initials = current(&|name| is_initials(name) && name != "Red Bull");
    let found =
        [current(&is_same), current(&is_part), by_initials].into_iter().find_map(|found| found.first().copied());
    if let Some((id, ..)) = found.or_else(|| known.iter().find(|(_, name, _)| is_same(name))) {
        return Ok(id.clone());
    }
    let name = team.name.trim_end_matches(" F1 Team");
    connection
        .execute("INSERT INTO constructors (constructor, id, full_name) VALUES (?1, ?1, ?2)", [name, &team.name])?;
    Ok(name.to_owned())
}

//! Calendars, results and championship tables, as the model's.

use std::collections::HashMap;

use jiff::civil::Date;
use mcp_common::Result;
use rusqlite::types::Type;
use rusqlite::{Connection, Row};

use super::database::{self, Database, Parameters, count};
use super::tables::standings_table;
use crate::model::competitor::Competitor;
use crate::model::millis::Millis;
use crate::model::race::{BestLap, Circuit, Constructor, Driver, Finish, Outcome, Qualifier, Race, Start};
use crate::model::scope::Scope;
use crate::model::session_kind::SessionKind;
use crate::model::standings::{Championship, Decision, Entrant, Progress, Sanction, Standing, Standings};

pub(super) const CIRCUIT: &str = "circuit, id, city, circuits.country, other_names";
const DRIVER: &str = "driver, surname, code, born";

/// Whose results to load with a race.
#[derive(Clone, Copy)]
pub(crate) enum Cars<'a> {
    All,
    /// Two of one kind.
    Of(&'a Competitor, &'a Competitor),
    /// A driver's, and their teammates'.
    TeamOf(&'a Competitor),
}

fn calendar_sql(condition: &str) -> String {
    format!(
        "SELECT {CIRCUIT}, year, round, grand_prix, date, time, sprint_date, sprint_time
         FROM calendar JOIN circuits USING (circuit) WHERE {condition} ORDER BY year, round"
    )
}

/// The last round with a result, and all after it.
pub(super) fn from_the_latest(connection: &Connection) -> rusqlite::Result<Vec<Race>> {
    let sql = calendar_sql("(year, round) >= (SELECT year, round FROM races ORDER BY race_no DESC LIMIT 1)");
    database::rows(connection, &sql, &[], round)
}

pub(super) fn date(row: &Row, column: usize) -> rusqlite::Result<Option<Date>> {
    Ok(row.get_ref(column)?.as_str_or_null()?.and_then(|text| text.parse().ok()))
}

fn start(row: &Row, column: usize) -> rusqlite::Result<Option<Start>> {
    let time: Option<String> = row.get(column + 1)?;
    Ok(date(row, column)?
        .map(|date| Start { date, instant: time.and_then(|time| format!("{date}T{time}Z").parse().ok()) }))
}

fn millis(row: &Row, column: usize) -> rusqlite::Result<Option<Millis>> {
    Ok(row.get::<_, Option<f64>>(column)?.and_then(Millis::from_seconds))
}

/// From a row that starts with [`CIRCUIT`].
pub(super) fn circuit(row: &Row) -> rusqlite::Result<Circuit> {
    let other_names = row.get::<_, String>(4)?.split(';').map(String::from).collect();
    Ok(Circuit { name: row.get(0)?, id: row.get(1)?, locality: row.get(2)?, country: row.get(3)?, other_names })
}

fn round(row: &Row) -> rusqlite::Result<Race> {
    Ok(Race {
        circuit: circuit(row)?,
        year: row.get(5)?,
        round: row.get(6)?,
        name: row.get(7)?,
        start: start(row, 8)?.ok_or_else(|| rusqlite::Error::InvalidColumnType(8, "date".into(), Type::Text))?,
        other_sessions: start(row, 10)?.map(|start| (SessionKind::Sprint, start)).into_iter().collect(),
        results: Vec::new(),
        sprint_results: Vec::new(),
        qualifying_results: Vec::new(),
    })
}

/// From a row that starts with [`DRIVER`]. The name is split so that it reads as F1DB spells it: "Nyck de Vries".
fn driver(row: &Row) -> rusqlite::Result<Driver> {
    let (name, surname): (String, String) = (row.get(0)?, row.get(1)?);
    let (given, family) = match name.rmatch_indices(' ').nth(surname.matches(' ').count()) {
        Some((space, _)) => (&name[..space], &name[space + 1..]),
        None => ("", name.as_str()),
    };
    Ok(Driver {
        given_name: given.to_owned(),
        family_name: family.to_owned(),
        code: row.get(2)?,
        date_of_birth: date(row, 3)?,
        id: name,
    })
}

fn outcome(row: &Row, column: usize) -> rusqlite::Result<Outcome> {
    let status = row.get_ref(column)?.as_str()?;
    Ok(Outcome::ALL.into_iter().find(|outcome| outcome.name() == status).unwrap_or_default())
}

pub(super) fn sanction(row: &Row, column: usize) -> rusqlite::Result<Option<Sanction>> {
    let status = row.get_ref(column)?.as_str_or_null()?;
    Ok([Sanction::Disqualified, Sanction::Excluded].into_iter().find(|sanction| Some(sanction.name()) == status))
}

const FINISH: &str = "r.points, iif(pit_lane_start, 0, grid), pole, laps, time_s, best_lap_s, best_lap_number, \
    fastest_lap, shared_drive, cause";

fn finish(row: &Row) -> rusqlite::Result<Finish> {
    let (lap, is_fastest) = (row.get(16)?, row.get(17)?);
    Ok(Finish {
        driver: driver(row)?,
        constructor: Constructor { name: row.get(6)? },
        number: row.get(7)?,
        position: row.get(8)?,
        outcome: outcome(row, 9)?,
        points: row.get(10)?,
        grid: row.get(11)?,
        took_pole: row.get(12)?,
        laps: row.get(13)?,
        time: millis(row, 14)?,
        best_lap: millis(row, 15)?.map(|time| BestLap { time, lap, is_fastest }),
        took_over: row.get(18)?,
        cause: row.get(19)?,
    })
}

/// Before qualifying had phases, its one time stands in the first.
const QUALIFIER: &str = "iif(coalesce(q1_s, q2_s, q3_s) IS NULL, time_s, q1_s), q2_s, q3_s";

fn qualifier(row: &Row) -> rusqlite::Result<Qualifier> {
    Ok(Qualifier {
        driver: driver(row)?,
        constructor: Constructor { name: row.get(6)? },
        number: row.get(7)?,
        position: row.get(8)?,
        outcome: outcome(row, 9)?,
        times: [millis(row, 10)?, millis(row, 11)?, millis(row, 12)?],
    })
}

/// F1DB gives a shared car's figures only to the driver who started it.
fn share_figures(results: &mut [Finish]) {
    for index in 1..results.len() {
        let (before, [relief, ..]) = results.split_at_mut(index) else { continue };
        if let Some(starter) =
            before.iter().rfind(|any| relief.took_over && !any.took_over && any.number == relief.number)
        {
            (relief.grid, relief.laps, relief.time) = (starter.grid, starter.laps, starter.time);
            (relief.outcome, relief.cause) = (starter.outcome, starter.cause.clone());
        }
    }
}

impl Database {
    pub(crate) fn calendar(&self, year: u16) -> Result<Vec<Race>> {
        self.rows(&calendar_sql("year = :year"), &[(":year", &year)], round)
    }

    /// The round with all its results, if it has any.
    pub(crate) fn round(&self, year: u16, round: u32) -> Result<Option<Race>> {
        Ok(self.with_results(&Scope::of_years(year..=year), "round = :round", "TRUE", &[(":round", &round)])?.pop())
    }

    /// The races that have been held within the scope's years and at its venue, with their sprints and qualifying.
    pub(crate) fn races(&self, scope: &Scope, cars: Cars) -> Result<Vec<Race>> {
        let (whose, [one, other]) = match cars {
            Cars::All => ("TRUE".to_owned(), [""; 2]),
            Cars::Of(one, other) => {
                (format!("{} IN (:one, :other)", one.kind.entrant()), [one, other].map(|it| it.name.as_str()))
            }
            Cars::TeamOf(one) => {
                let whose = "(race_no, constructor) IN (SELECT race_no, constructor FROM results WHERE driver = :one)";
                (whose.to_owned(), [one.name.as_str(); 2])
            }
        };
        self.with_results(&scope.for_any_car(), "TRUE", &whose, &[(":one", &one), (":other", &other)])
    }

    fn with_results(&self, scope: &Scope, which: &str, whose: &str, parameters: &Parameters) -> Result<Vec<Race>> {
        let held = format!("(year, round) IN (SELECT year, round FROM races WHERE {{scope}} AND {which})");
        let mut races = self.rows_in(scope, &calendar_sql(&held), parameters, round)?;
        let places: HashMap<_, _> =
            races.iter().enumerate().map(|(place, race)| ((race.year, race.round), place)).collect();
        let place = |row: &Row| Ok::<_, rusqlite::Error>(places.get(&(row.get(4)?, row.get(5)?)).copied());
        let sql = |table: &str, columns: &str| {
            format!(
                "SELECT {DRIVER}, year, round, constructor, car_number, position, status, {columns}
                 FROM {table} r JOIN drivers USING (driver) WHERE {{scope}} AND {which} AND {whose} ORDER BY r.rowid"
            )
        };
        let finishes =
            |table| self.rows_in(scope, &sql(table, FINISH), parameters, |row| Ok(place(row)?.zip(Some(finish(row)?))));
        for (place, finish) in finishes("results")?.into_iter().flatten() {
            races[place].results.push(finish);
        }
        for (place, finish) in finishes("sprints")?.into_iter().flatten() {
            races[place].sprint_results.push(finish);
        }
        let read = |row: &Row| Ok(place(row)?.zip(Some(qualifier(row)?)));
        for (place, qualifier) in
            self.rows_in(scope, &sql("qualifying", QUALIFIER), parameters, read)?.into_iter().flatten()
        {
            races[place].qualifying_results.push(qualifier);
        }
        for race in &mut races {
            share_figures(&mut race.results);
        }
        Ok(races)
    }

    /// The table after `round`, or the season's latest. Those who raced and are not ranked come last.
    pub(crate) fn standings(&self, year: u16, kind: Championship, round: Option<usize>) -> Result<Option<Standings>> {
        let (table, entrant) = (standings_table(kind), kind.entrant());
        let asked = round.map(|round| u32::try_from(round).unwrap_or(u32::MAX));
        let sql = format!("SELECT max(round) FROM {table} WHERE year = :year AND round = coalesce(:round, round)");
        let found = self.rows(&sql, &[(":year", &year), (":round", &asked)], |row| row.get::<_, Option<u32>>(0))?;
        let Some(&Some(round)) = found.first() else { return Ok(None) };
        let (engine, name, names) = match kind {
            Championship::Drivers => ("NULL", DRIVER, "JOIN drivers USING (driver)"),
            Championship::Constructors => ("engine", "concat_ws('-', constructor, engine)", ""),
        };
        let sql = format!(
            "WITH raced AS MATERIALIZED (
                 SELECT driver, constructor, engine, round, position FROM results
                 WHERE year = :year AND round <= :round AND started
             ), ranked AS (
                 SELECT {entrant}, {engine} AS engine, position AS place, points AS score, status, rowid AS line
                 FROM {table} WHERE year = :year AND round = :round
             ), entrants AS (
                 SELECT * FROM ranked UNION ALL
                 SELECT DISTINCT {entrant}, NULL, NULL, 0, NULL, NULL FROM raced
                 WHERE {entrant} NOT IN (SELECT {entrant} FROM ranked)
             ), lines AS (
                 SELECT e.*, count(DISTINCT iif(position = 1, round, NULL)) AS won,
                     group_concat(DISTINCT r.constructor ORDER BY round) AS teams
                 FROM entrants e LEFT JOIN raced r ON r.{entrant} = e.{entrant} AND r.engine IS coalesce(e.engine, r.engine)
                 GROUP BY line, e.{entrant}
             )
             SELECT {name}, place, score, status, won, teams FROM lines {names} ORDER BY line NULLS LAST"
        );
        let read = |row: &Row| {
            let first = if kind == Championship::Drivers { 4 } else { 1 };
            let entrant = if kind == Championship::Drivers {
                let teams = row.get::<_, Option<String>>(first + 4)?;
                let teams = teams.iter().flat_map(|teams| teams.split(','));
                Entrant::Driver {
                    driver: driver(row)?,
                    constructors: teams.map(|name| Constructor { name: name.into() }).collect(),
                }
            } else {
                Entrant::Constructor(Constructor { name: row.get(0)? })
            };
            let (position, points) = (row.get(first)?, row.get(first + 1)?);
            Ok(Standing {
                position,
                points,
                sanction: sanction(row, first + 2)?,
                wins: count(row, first + 3)?,
                entrant,
            })
        };
        let rows = self.rows(&sql, &[(":year", &year), (":round", &round)], read)?;
        Ok(Some(Standings { round: round as usize, rows }))
    }

    /// How the title of `year` was won. `None` while it is open.
    pub(crate) fn decision(&self, year: u16, kind: Championship) -> Result<Option<Decision>> {
        let (table, entrant) = (standings_table(kind), kind.entrant());
        let sql = format!(
            "SELECT round, grand_prix FROM {table} JOIN races USING (year, round) WHERE year = :year AND clinched
             ORDER BY round LIMIT 1"
        );
        let clinched = self.rows(&sql, &[(":year", &year)], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let sql = format!(
            "SELECT {entrant}, race_points + sprint_points FROM {entrant}_seasons WHERE year = :year AND position <= 2
             ORDER BY position"
        );
        let scored = self.rows(&sql, &[(":year", &year)], |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok(clinched.into_iter().next().map(|(round, grand_prix)| Decision { round, grand_prix, scored }))
    }

    /// Every table of a season, in order, each with its leader first.
    pub(crate) fn progress(&self, year: u16, kind: Championship) -> Result<Vec<Progress>> {
        let name = if kind == Championship::Drivers { "driver" } else { "concat_ws('-', constructor, engine)" };
        let sql = format!(
            "SELECT round, grand_prix, {name}, position, points FROM {} s JOIN races USING (year, round)
             WHERE year = :year ORDER BY s.rowid",
            standings_table(kind)
        );
        self.rows(&sql, &[(":year", &year)], |row| {
            let (round, grand_prix, name) = (row.get(0)?, row.get(1)?, row.get(2)?);
            Ok(Progress { round, grand_prix, name, position: row.get(3)?, points: row.get(4)? })
        })
    }
}

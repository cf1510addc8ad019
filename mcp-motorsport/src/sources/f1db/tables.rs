//! Turns F1DB's files, staged as temporary tables, into the tables that questions read.

use rusqlite::{Connection, Result};

use super::tallies;
use crate::model::standings::Championship;

/// One of F1DB's files, and the columns that are read from it.
#[derive(Clone, Copy)]
pub(super) struct Csv {
    /// Between `f1db-` and `.csv`.
    pub name: &'static str,
    pub columns: &'static str,
    /// Without it, answers lose only a detail.
    pub is_optional: bool,
}

const fn needed(name: &'static str, columns: &'static str) -> Csv {
    Csv { name, columns, is_optional: false }
}

const fn optional(name: &'static str, columns: &'static str) -> Csv {
    Csv { name, columns, is_optional: true }
}

const RESULT_COLUMNS: &str = "year, round, positionDisplayOrder, positionNumber, positionText, driverNumber, driverId, \
    constructorId, engineManufacturerId, tyreManufacturerId, sharedCar, laps, timeMillis, reasonRetired, points, \
    polePosition, gridPositionNumber, gridPositionText, positionsGained, pitStops, fastestLap, driverOfTheDay, grandSlam";

pub(super) const RESULTS: Csv = needed("races-race-results", RESULT_COLUMNS);
pub(super) const SPRINTS: Csv = needed("races-sprint-race-results", RESULT_COLUMNS);
pub(super) const BEST_LAPS: Csv =
    needed("races-fastest-laps", "year, round, positionNumber, driverId, lap, timeMillis");
pub(super) const QUALIFYING: Csv = needed(
    "races-qualifying-results",
    "year, round, positionDisplayOrder, positionNumber, positionText, driverNumber, driverId, constructorId, timeMillis, \
     q1Millis, q2Millis, q3Millis",
);
pub(super) const PIT_STOPS: Csv =
    needed("races-pit-stops", "year, round, driverId, constructorId, stop, lap, timeMillis");
const ENGINES: Csv = needed("engine-manufacturers", "id, name");
const TYRES: Csv = optional("tyre-manufacturers", "id, name");

const NAMES: [Csv; 9] = [
    needed("countries", "id, name, demonym"),
    needed(
        "drivers",
        "id, name, lastName, fullName, abbreviation, gender, dateOfBirth, dateOfDeath, nationalityCountryId",
    ),
    needed("constructors", "id, name, fullName, countryId"),
    optional("constructors-chronology", "parentConstructorId, constructorId, yearFrom, yearTo"),
    needed("circuits", "id, name, fullName, previousNames, type, placeName, countryId"),
    needed("grands-prix", "id, name, fullName"),
    needed(
        "races",
        "year, round, date, time, grandPrixId, circuitId, qualifyingFormat, laps, distance, sprintRaceDate, sprintRaceTime",
    ),
    ENGINES,
    TYRES,
];

/// What [`add_sessions`] reads.
pub(super) const SESSIONS: [Csv; 7] = [RESULTS, SPRINTS, BEST_LAPS, QUALIFYING, PIT_STOPS, ENGINES, TYRES];

const SINGLE_LAPS: [(&str, Csv); 2] = [
    ("q1_s", optional("races-qualifying-1-results", "year, round, driverId, timeMillis")),
    ("q2_s", optional("races-qualifying-2-results", "year, round, driverId, timeMillis")),
];

const DRIVER_STANDINGS: [Csv; 2] = [
    needed(
        "races-driver-standings",
        "round, year, positionDisplayOrder, positionNumber, positionText, driverId, points, championshipWon",
    ),
    needed(
        "seasons-driver-standings",
        "year, positionDisplayOrder, positionNumber, positionText, driverId, points, championshipWon",
    ),
];

const CONSTRUCTOR_STANDINGS: [Csv; 2] = [
    needed(
        "races-constructor-standings",
        "round, year, positionDisplayOrder, positionNumber, positionText, constructorId, engineManufacturerId, points, \
         championshipWon",
    ),
    needed(
        "seasons-constructor-standings",
        "year, positionDisplayOrder, positionNumber, positionText, constructorId, engineManufacturerId, points, \
         championshipWon",
    ),
];

impl Csv {
    pub(super) fn table(self) -> String {
        format!("csv_{}", self.name.replace('-', "_"))
    }

    pub(super) fn column_names(self) -> impl Iterator<Item = &'static str> {
        self.columns.split(", ")
    }

    /// Makes its temporary table. Whatever looks like a number becomes one, but for ids.
    pub(super) fn stage(self, connection: &Connection) -> Result<()> {
        let column = |name: &str| match name {
            "id" => "id TEXT PRIMARY KEY".to_owned(),
            _ if name.ends_with("Id") => format!("{name} TEXT"),
            _ => format!("{name} NUMERIC"),
        };
        let columns: Vec<_> = self.column_names().map(column).collect();
        connection.execute_batch(&format!("CREATE TEMP TABLE {} ({})", self.table(), columns.join(", ")))
    }

    pub(super) fn insert_statement(self) -> String {
        let marks: Vec<_> = self.column_names().map(|_| "?").collect();
        format!("INSERT INTO {} VALUES ({})", self.table(), marks.join(", "))
    }
}

/// Every file that [`build`] reads.
pub(super) fn files() -> impl Iterator<Item = Csv> {
    let sessions = [RESULTS, SPRINTS, BEST_LAPS, QUALIFYING, PIT_STOPS];
    NAMES
        .into_iter()
        .chain(sessions)
        .chain(SINGLE_LAPS.map(|(_, csv)| csv))
        .chain(DRIVER_STANDINGS)
        .chain(CONSTRUCTOR_STANDINGS)
}

pub(super) fn standings_table(kind: Championship) -> &'static str {
    match kind {
        Championship::Drivers => "standings",
        Championship::Constructors => "constructor_standings",
    }
}

/// Fills an empty database from the staged [`files`].
pub(super) fn build(connection: &Connection) -> Result<()> {
    connection.execute_batch(include_str!("sql/schema.sql"))?;
    for table in ["results", "sprints"] {
        connection.execute_batch(&include_str!("sql/results_table.sql").replace("{table}", table))?;
    }
    connection.execute_batch(include_str!("sql/names.sql"))?;
    add_sessions(connection)?;
    for (column, csv) in SINGLE_LAPS {
        let sql = include_str!("sql/two_lap_qualifying.sql");
        connection.execute_batch(&sql.replace("{column}", column).replace("{csv}", &csv.table()))?;
    }
    for (kind, [_, of_seasons], engine_column, engine_value) in [
        (Championship::Drivers, DRIVER_STANDINGS, "", ""),
        (Championship::Constructors, CONSTRUCTOR_STANDINGS, ", engine", ", engineManufacturerId"),
    ] {
        let sql = include_str!("sql/standings.sql")
            .replace("{table}", standings_table(kind))
            .replace("{entrant}", kind.entrant())
            .replace("{columns}", of_seasons.columns)
            .replace("{engine_column}", engine_column)
            .replace("{engine_value}", engine_value);
        connection.execute_batch(&sql)?;
    }
    connection.execute_batch(include_str!("sql/engines.sql"))?;
    connection.execute_batch(include_str!("sql/indexes.sql"))?;
    tallies::recount(connection, 0)
}

/// Adds the staged [`SESSIONS`], which come after every race that the database has. Their rounds are in its calendar.
pub(super) fn add_sessions(connection: &Connection) -> Result<()> {
    connection.execute_batch(include_str!("sql/races.sql"))?;
    let results =
        |table, csv: Csv| include_str!("sql/results.sql").replace("{table}", table).replace("{csv}", &csv.table());
    for (sql, csv) in [
        (results("results", RESULTS), RESULTS),
        (results("sprints", SPRINTS), SPRINTS),
        (include_str!("sql/qualifying.sql").to_owned(), QUALIFYING),
        (include_str!("sql/pit_stops.sql").to_owned(), PIT_STOPS),
    ] {
        connection.execute_batch(&sql)?;
        connection.execute_batch(&format!("DROP TABLE {}", csv.table()))?;
    }
    Ok(())
}

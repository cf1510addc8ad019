//! Writes a weekend as rows of F1DB's files, so that it is loaded just as they are.

use std::collections::HashMap;

use rusqlite::{Connection, Result, params};

use super::{Addition, identify};
use crate::model::millis::Millis;
use crate::model::race::{Constructor, Driver, Finish, Outcome};
use crate::sources::f1db::database::rows;
use crate::sources::f1db::tables::{BEST_LAPS, Csv, PIT_STOPS, QUALIFYING, RESULTS, SPRINTS};

struct Stager<'a> {
    connection: &'a Connection,
    year: u16,
    round: u32,
    /// F1DB's ids, by the other source's name for the team.
    teams: HashMap<String, String>,
}

pub(super) fn weekend(connection: &Connection, addition: &Addition, round: u32) -> Result<()> {
    let Addition { race, pit_stops, .. } = addition;
    let (year, millis) = (race.year, |time: Option<Millis>| time.map(|time| time.0));
    let mut stager = Stager { connection, year, round, teams: HashMap::new() };
    for (order, finish) in race.results.iter().enumerate() {
        let stops: Vec<_> = pit_stops.iter().filter(|stop| stop.driver_id == finish.driver.id).collect();
        let count = u32::try_from(stops.len()).ok().filter(|_| !pit_stops.is_empty());
        let (driver, team) = stager.finish(RESULTS, &race.results, order, count)?;
        if let Some(best) = finish.best_lap {
            let row = params![year, round, best.is_fastest.then_some(1), driver, best.lap, best.time.0];
            connection.execute(&BEST_LAPS.insert_statement(), row)?;
        }
        for (number, stop) in (1..).zip(stops) {
            let row = params![year, round, driver, team, number, stop.lap, millis(stop.time)];
            connection.execute(&PIT_STOPS.insert_statement(), row)?;
        }
    }
    for order in 0..race.sprint_results.len() {
        stager.finish(SPRINTS, &race.sprint_results, order, None)?;
    }
    for (order, row) in (1..).zip(&race.qualifying_results) {
        let (driver, team) = stager.ids(&row.driver, &row.constructor)?;
        let ([q1, q2, q3], place) = (row.times.map(millis), row.position);
        let row = params![year, round, order, place, place, row.number, driver, team, None::<u32>, q1, q2, q3];
        connection.execute(&QUALIFYING.insert_statement(), row)?;
    }
    Ok(())
}

impl Stager<'_> {
    fn ids(&mut self, driver: &Driver, team: &Constructor) -> Result<(String, String)> {
        let id = match self.teams.get(&team.name) {
            Some(id) => id.clone(),
            None => identify::constructor(self.connection, team)?,
        };
        self.teams.insert(team.name.clone(), id.clone());
        Ok((identify::driver(self.connection, driver)?, id))
    }

    /// A team keeps them through a season, and the other source does not have them.
    fn engine_and_tyres(&self, team: &str) -> Result<(Option<String>, Option<String>)> {
        let sql = "SELECT engine, tyres FROM results JOIN constructors USING (constructor)
                   WHERE id = :team AND year = :year ORDER BY round DESC LIMIT 1";
        let found = rows(self.connection, sql, &[(":team", &team), (":year", &self.year)], |row| {
            Ok((row.get(0)?, row.get(1)?))
        })?;
        Ok(found.into_iter().next().unwrap_or_default())
    }

    /// Stages one line of a race or sprint, and gives its driver's and team's ids.
    fn finish(&mut self, csv: Csv, all: &[Finish], order: usize, stops: Option<u32>) -> Result<(String, String)> {
        let finish = &all[order];
        let (driver, team) = self.ids(&finish.driver, &finish.constructor)?;
        let (engine, tyres) = self.engine_and_tyres(&team)?;
        let place = match (finish.position, finish.outcome) {
            (Some(position), _) => &position.to_string(),
            (None, Outcome::Retired) => "DNF",
            (None, Outcome::Disqualified) => "DSQ",
            (None, Outcome::DidNotStart) => "DNS",
            (None, Outcome::DidNotQualify) => "DNQ",
            (None, Outcome::Finished | Outcome::NotClassified) => "NC",
        };
        let is_classified_retirement = finish.outcome == Outcome::Retired && finish.position.is_some();
        let cause = finish.cause.as_deref().or(is_classified_retirement.then_some("not on record"));
        let (grid, from_pit_lane) = (finish.grid.filter(|&grid| grid > 0), finish.grid == Some(0) && finish.started());
        let starters = u32::try_from(all.iter().filter(|any| any.started()).count()).ok();
        let gained = grid.or(starters.filter(|_| from_pit_lane)).zip(finish.position);
        let is_on_lead_lap = all.first().is_some_and(|winner| winner.laps == finish.laps);
        let row = params![
            self.year,
            self.round,
            u32::try_from(order).ok(),
            finish.position,
            place,
            finish.number,
            driver,
            team,
            engine,
            tyres,
            false,
            finish.laps,
            finish.time.filter(|_| is_on_lead_lap).map(|time| time.0),
            cause,
            finish.points,
            finish.took_pole && csv.name == RESULTS.name,
            grid,
            from_pit_lane.then_some("PL"),
            gained.map(|(from, to)| i64::from(from) - i64::from(to)),
            stops,
            finish.best_lap.is_some_and(|best| best.is_fastest),
            false,
            false,
        ];
        self.connection.execute(&csv.insert_statement(), row)?;
        Ok((driver, team))
    }
}

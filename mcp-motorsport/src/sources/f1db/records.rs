//! Lists of wins, and the records that were set in a single race.

use mcp_common::Result;
use rusqlite::Row;

use super::database::Database;
use super::races::date;
use crate::model::records::{Cause, Charge, CloseFinish, DriverCount, Held, QuickStop, RaceCount, Win};
use crate::model::scope::Scope;

const RACE: &str = "year || ' ' || grand_prix";

impl Database {
    fn best<T>(&self, scope: &Scope, sql: &str, most: u32, read: fn(&Row) -> rusqlite::Result<T>) -> Result<Vec<T>> {
        self.rows_in(scope, &format!("{sql} LIMIT {most}"), &[], read)
    }

    /// The races of a scope, in order. With a team, those that it entered.
    pub(crate) fn held(&self, scope: &Scope) -> Result<Vec<Held>> {
        let table = if scope.team.is_some() { "results" } else { "races" };
        let sql = format!("SELECT DISTINCT race_no, year, grand_prix FROM {table} WHERE {{scope}} ORDER BY 1");
        self.rows_in(scope, &sql, &[], |row| Ok(Held { number: row.get(0)?, year: row.get(1)?, name: row.get(2)? }))
    }

    /// In order. A shared car has one for each of its drivers.
    pub(crate) fn wins(&self, scope: &Scope) -> Result<Vec<Win>> {
        let sql = "SELECT race_no, year, grand_prix, date, driver, born, grid, pole
                   FROM results r JOIN drivers USING (driver) WHERE position = 1 AND {scope} ORDER BY r.rowid";
        self.rows_in(scope, sql, &[], |row| {
            Ok(Win {
                race: Held { number: row.get(0)?, year: row.get(1)?, name: row.get(2)? },
                date: date(row, 3)?,
                driver: row.get(4)?,
                born: date(row, 5)?,
                grid: row.get(6)?,
                from_pole: row.get(7)?,
            })
        })
    }

    pub(crate) fn closest_finishes(&self, scope: &Scope, most: u32) -> Result<Vec<CloseFinish>> {
        let sql = format!(
            "SELECT {RACE}, driver, constructor, second, margin FROM results
             JOIN (SELECT race_no, driver AS second, gap_s AS margin FROM results WHERE position = 2) USING (race_no)
             WHERE position = 1 AND NOT shared_drive AND margin IS NOT NULL AND {{scope}} ORDER BY margin, race_no"
        );
        self.best(scope, &sql, most, |row| {
            let (race, winner, team) = (row.get(0)?, row.get(1)?, row.get(2)?);
            Ok(CloseFinish { race, winner, team, second: row.get(3)?, margin_s: row.get(4)? })
        })
    }

    pub(crate) fn charges(&self, scope: &Scope, most: u32) -> Result<Vec<Charge>> {
        let sql = format!(
            "SELECT driver, constructor, {RACE}, grid, position, places_gained FROM results
             WHERE places_gained > 0 AND +position > 0 AND {{scope}} ORDER BY places_gained DESC, position, race_no"
        );
        self.best(scope, &sql, most, |row| {
            let (driver, team, race) = (row.get(0)?, row.get(1)?, row.get(2)?);
            Ok(Charge { driver, team, race, grid: row.get(3)?, position: row.get(4)?, places_gained: row.get(5)? })
        })
    }

    pub(crate) fn causes(&self, scope: &Scope, most: u32) -> Result<Vec<Cause>> {
        let sql = "SELECT coalesce(cause, 'not on record'), count(*) FROM results
                   WHERE status = 'retired' AND NOT shared_drive AND {scope} GROUP BY 1 ORDER BY 2 DESC, 1";
        self.best(scope, sql, most, |row| Ok(Cause { cause: row.get(0)?, cars: row.get(1)? }))
    }

    pub(crate) fn races_by_retirements(&self, scope: &Scope, most: u32) -> Result<Vec<RaceCount>> {
        let sql = format!(
            "SELECT {RACE}, count(*) FROM results WHERE status = 'retired' AND NOT shared_drive AND {{scope}}
             GROUP BY race_no ORDER BY 2 DESC, race_no"
        );
        self.best(scope, &sql, most, race_count)
    }

    pub(crate) fn races_by_stops(&self, scope: &Scope, most: u32) -> Result<Vec<RaceCount>> {
        let sql =
            format!("SELECT {RACE}, count(*) FROM pit_stops WHERE {{scope}} GROUP BY race_no ORDER BY 2 DESC, race_no");
        self.best(scope, &sql, most, race_count)
    }

    pub(crate) fn drives_by_stops(&self, scope: &Scope, most: u32) -> Result<Vec<DriverCount>> {
        let sql = format!(
            "SELECT driver, {RACE}, pit_stops FROM results WHERE pit_stops > 0 AND {{scope}} ORDER BY 3 DESC, race_no"
        );
        self.best(scope, &sql, most, |row| {
            Ok(DriverCount { driver: row.get(0)?, race: row.get(1)?, count: row.get(2)? })
        })
    }

    pub(crate) fn quickest_stops(&self, scope: &Scope, most: u32) -> Result<Vec<QuickStop>> {
        let sql = format!(
            "SELECT driver, constructor, {RACE}, lap, pit_lane_s FROM pit_stops
             WHERE pit_lane_s > 0 AND lap > 0 AND {{scope}} ORDER BY pit_lane_s, race_no"
        );
        self.best(scope, &sql, most, |row| {
            let (driver, team, race) = (row.get(0)?, row.get(1)?, row.get(2)?);
            Ok(QuickStop { driver, team, race, lap: row.get(3)?, pit_lane_s: row.get(4)? })
        })
    }
}

fn race_count(row: &Row) -> rusqlite::Result<RaceCount> {
    Ok(RaceCount { race: row.get(0)?, count: row.get(1)? })
}

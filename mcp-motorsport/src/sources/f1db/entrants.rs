//! The drivers, constructors and venues that a name may mean.

use mcp_common::Result;

use super::database::{Database, count};
use super::races::{CIRCUIT, circuit};
use crate::model::competitor::Candidate;
use crate::model::scope::{Scope, Venue, VenueKind};
use crate::model::standings::Championship;

impl Database {
    /// "Toleman (1981 to 1985)", and so on. Empty for a team that has had one name.
    pub(crate) fn lineage(&self, constructor: &str) -> Result<Vec<String>> {
        let sql = "SELECT name || ' (' || coalesce(year_from || nullif(' to ' || year_to, ' to ' || year_from),
                       iif(year_to IS NULL, 'from ', '') || year_from) || ')'
                   FROM lineage WHERE constructor = :name ORDER BY year_from";
        self.rows(sql, &[(":name", &constructor)], |row| row.get(0))
    }

    /// All of a kind, or those who entered a race in `year`.
    pub(crate) fn candidates(&self, kind: Championship, year: Option<u16>) -> Result<Vec<Candidate>> {
        let entrant = kind.entrant();
        let personal = if kind == Championship::Drivers { "surname, code" } else { "NULL, NULL" };
        let sql = format!(
            "SELECT {entrant}, full_name, {personal}, first_year, last_year, starts, podiums, wins, titles FROM {entrant}s
             WHERE :year IS NULL OR {entrant} IN (SELECT {entrant} FROM {entrant}_seasons WHERE year = :year)"
        );
        self.rows(&sql, &[(":year", &year)], |row| {
            Ok(Candidate {
                name: row.get(0)?,
                full_name: row.get(1)?,
                surname: row.get(2)?,
                code: row.get(3)?,
                years: row.get::<_, Option<u16>>(4)?.zip(row.get(5)?),
                starts: count(row, 6)?,
                podiums: count(row, 7)?,
                wins: count(row, 8)?,
                titles: count(row, 9)?,
            })
        })
    }

    pub(crate) fn drivers_of_car(&self, year: u16, number: u32) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT driver FROM results WHERE year = :year AND car_number = :number";
        self.rows(sql, &[(":year", &year), (":number", &number)], |row| row.get(0))
    }

    pub(crate) fn engines_of(&self, constructor: &str) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT engine FROM results WHERE constructor = :name AND engine IS NOT NULL";
        self.rows(sql, &[(":name", &constructor)], |row| row.get(0))
    }

    /// The countries, or else the nationalities, that any table has.
    pub(crate) fn origins(&self, as_nationality: bool) -> Result<Vec<(String, String)>> {
        let sql = "SELECT country, max(nationality) FROM (
                       SELECT country, nationality FROM drivers UNION SELECT country, nationality FROM constructors
                       UNION SELECT country, NULL FROM circuits
                   ) WHERE country IS NOT NULL GROUP BY country";
        self.rows(sql, &[], |row| {
            let (country, nationality) = (row.get(0)?, row.get::<_, Option<String>>(1)?.unwrap_or_default());
            Ok(if as_nationality { (nationality, country) } else { (country, nationality) })
        })
    }

    pub(crate) fn venues(&self) -> Result<Vec<Venue>> {
        let sql =
            format!("SELECT {CIRCUIT}, count(year) FROM circuits LEFT JOIN races USING (circuit) GROUP BY circuit");
        let circuits = self.rows(&sql, &[], |row| {
            let circuit = circuit(row)?;
            let names = circuit.names().into_iter().map(String::from).collect();
            Ok(Venue { kind: VenueKind::Circuit, name: circuit.name, names, races: count(row, 5)? })
        })?;
        let sql = "SELECT grand_prix, named_for, count(year) FROM grands_prix LEFT JOIN races USING (grand_prix)
                   GROUP BY grand_prix";
        let events = self.rows(sql, &[], |row| Ok(Venue::grand_prix(row.get(0)?, row.get(1)?, count(row, 2)?)))?;
        Ok(circuits.into_iter().chain(events).collect())
    }

    /// The other Grands Prix that the main circuit of the scope's Grand Prix held in those years, with their races.
    pub(crate) fn also_held(&self, scope: &Scope) -> Result<Vec<(String, usize)>> {
        let sql = "SELECT grand_prix, count(*) FROM races
                   WHERE year BETWEEN :from AND :to AND grand_prix <> :grand_prix AND circuit = coalesce(:circuit, (
                       SELECT circuit FROM races WHERE grand_prix = :grand_prix GROUP BY 1 ORDER BY count(*) DESC LIMIT 1
                   ))
                   GROUP BY 1 ORDER BY 2 DESC";
        self.rows_in(scope, sql, &[], |row| Ok((row.get(0)?, count(row, 1)?)))
    }
}

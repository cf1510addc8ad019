//! The championship tables after an added race: the ones before, plus its points.

use std::collections::BTreeMap;

use rusqlite::{Connection, Result, Row, params};

use crate::model::scoring::Weekend;
use crate::model::standings::Championship;
use crate::model::title::Score;
use crate::sources::f1db::database::{Parameters, rows};
use crate::sources::f1db::tables::standings_table;

#[derive(Default)]
struct Line {
    points: f64,
    /// The season's finishing places, the best first.
    places: Vec<u32>,
}

impl Line {
    fn score(&self) -> Score {
        Score { points: self.points, wins: self.places.iter().filter(|&&place| place == 1).count() }
    }

    /// Lower is better: more wins, then more second places, and so on.
    fn countback(&self) -> impl Iterator<Item = u32> {
        self.places.iter().copied().chain([u32::MAX])
    }
}

pub(super) fn add(connection: &Connection, year: u16, round: u32, rounds_left: &[bool]) -> Result<()> {
    for kind in Championship::BOTH {
        let (table, entrant) = (standings_table(kind), kind.entrant());
        let when: &Parameters = &[(":year", &year), (":round", &round)];
        let scores = format!(
            "SELECT {entrant}, points FROM {table} WHERE year = :year
                 AND round = (SELECT max(round) FROM {table} WHERE year = :year AND round < :round)
             UNION ALL SELECT {entrant}, points FROM results WHERE year = :year AND round = :round
             UNION ALL SELECT {entrant}, points FROM sprints WHERE year = :year AND round = :round"
        );
        let mut lines = BTreeMap::<String, Line>::new();
        for (name, points) in rows(connection, &scores, when, |row: &Row| Ok((row.get(0)?, row.get::<_, f64>(1)?)))? {
            lines.entry(name).or_default().points += points;
        }
        let places = format!(
            "SELECT {entrant}, position FROM results WHERE year = :year AND round <= :round AND position > 0 ORDER BY 2"
        );
        for (name, place) in rows(connection, &places, when, |row: &Row| Ok((row.get(0)?, row.get(1)?)))? {
            lines.entry(name).or_default().places.push(place);
        }
        let mut lines: Vec<_> = lines.into_iter().collect();
        lines.sort_by(|(_, one), (_, other)| {
            other.points.total_cmp(&one.points).then_with(|| one.countback().cmp(other.countback()))
        });

        let weekend = |(index, &has_sprint)| Weekend::new(year, kind, has_sprint, index + 1 == rounds_left.len());
        let left: Vec<_> = rounds_left.iter().enumerate().map(weekend).collect();
        let is_settled = lines.split_first().is_some_and(|((_, leader), rivals)| {
            left.is_empty() || rivals.iter().all(|(_, rival)| leader.score().is_safe_from(rival.score(), &left))
        });
        let insert = format!(
            "INSERT INTO {table} (year, round, {entrant}, position, points, clinched) VALUES (?, ?, ?, ?, ?, ?)"
        );
        for (position, (name, line)) in (1..).zip(lines) {
            connection
                .execute(&insert, params![year, round, name, position, line.points, is_settled && position == 1])?;
        }
    }
    Ok(())
}

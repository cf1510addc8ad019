//! How results add up to starts, wins and points. Every such figure is counted here.

use mcp_common::Result;
use rusqlite::{Connection, Row};

use super::database::{Database, count};
use super::races::{date, sanction};
use super::tables::standings_table;
use crate::model::competitor::Competitor;
use crate::model::scope::Scope;
use crate::model::standings::Championship;
use crate::model::tally::{ChampionshipPlace, Feat, Milestone, SeasonTally, Tally};

const FIGURES: &str = "teams, entries, starts, wins, podiums, poles, fastest_laps, retirements, pit_stops, \
    places_gained, race_points, sprint_points, best_finish";

/// A row for each entrant and year, of the results that meet `condition`.
///
/// A race counts once for a driver, however many cars they drove in it. Each of a constructor's cars has its own
/// podium and retirement. As in F1DB's totals, a constructor scores only from its championship's first year.
fn tally_sql(kind: Championship, condition: &str, with_teams: bool) -> String {
    let (entrant, first_year) = (kind.entrant(), kind.first_year());
    let has_teams = with_teams && kind == Championship::Drivers;
    let teams = if has_teams { "group_concat(DISTINCT constructor ORDER BY race_no)" } else { "NULL" };
    let per_car = match kind {
        Championship::Drivers => "count(DISTINCT race_no) FILTER (WHERE",
        Championship::Constructors => "count(*) FILTER (WHERE NOT shared_drive AND",
    };
    format!(
        "SELECT {entrant}, year, {teams} AS teams,
             count(DISTINCT race_no) AS entries,
             count(DISTINCT race_no) FILTER (WHERE started) AS starts,
             {per_car} position = 1) AS wins,
             {per_car} position <= 3) AS podiums,
             sum(pole) AS poles,
             sum(fastest_lap) AS fastest_laps,
             {per_car} status = 'retired') AS retirements,
             coalesce(sum(pit_stops), 0) AS pit_stops,
             coalesce(sum(places_gained), 0) AS places_gained,
             iif(year < {first_year}, 0.0, round(total(points), 2)) AS race_points,
             iif(year < (SELECT min(year) FROM sprints), 0.0, (
                 SELECT total(points) FROM sprints WHERE year = r.year AND {entrant} = r.{entrant} AND {condition}
             )) AS sprint_points,
             min(position) AS best_finish
         FROM results r WHERE {condition} GROUP BY {entrant}, year"
    )
}

/// Counts the seasons from `first_year` again, and then the totals of every career.
pub(super) fn recount(connection: &Connection, first_year: u16) -> rusqlite::Result<()> {
    for kind in Championship::BOTH {
        let (entrant, table) = (kind.entrant(), standings_table(kind));
        let tallies = tally_sql(kind, &format!("+year >= {first_year}"), true);
        let last_team = match kind {
            Championship::Drivers => {
                "(SELECT constructor FROM results WHERE driver = t.driver AND year = t.year ORDER BY rowid DESC LIMIT 1),"
            }
            Championship::Constructors => "",
        };
        // A constructor that was ranked once for each engine takes its best line.
        connection.execute_batch(&format!(
            "WITH final AS MATERIALIZED (
                 SELECT year, {entrant}, min(rowid), position, points, clinched, status FROM {table}
                 WHERE (year, round) IN (SELECT year, max(round) FROM {table} GROUP BY year) GROUP BY year, {entrant}
             )
             REPLACE INTO {entrant}_seasons
             SELECT year, {entrant}, {last_team} position, iif(year < {began}, NULL, coalesce(points, 0)),
                 clinched IS 1, status, {FIGURES}
             FROM ({tallies}) t LEFT JOIN final USING (year, {entrant});

             UPDATE {entrant}s
             SET (first_year, last_year, titles, points, entries, starts, wins, podiums, poles, fastest_laps, retirements) = (
                 SELECT min(year), max(year), sum(champion), round(total(race_points + sprint_points), 2), sum(entries),
                     sum(starts), sum(wins), sum(podiums), sum(poles), sum(fastest_laps), sum(retirements)
                 FROM {entrant}_seasons s WHERE s.{entrant} = {entrant}s.{entrant}
             )
             WHERE {entrant} IN (SELECT {entrant} FROM {entrant}_seasons WHERE year >= {first_year})",
            began = kind.first_year()
        ))?;
    }
    Ok(())
}

fn season(row: &Row) -> rusqlite::Result<SeasonTally> {
    Ok(SeasonTally {
        name: row.get(0)?,
        year: row.get(1)?,
        place: ChampionshipPlace {
            position: row.get(2)?,
            points: row.get(3)?,
            is_champion: row.get(4)?,
            sanction: sanction(row, 5)?,
        },
        teams: row.get(6)?,
        tally: Tally {
            entries: count(row, 7)?,
            starts: count(row, 8)?,
            wins: count(row, 9)?,
            podiums: count(row, 10)?,
            poles: count(row, 11)?,
            fastest_laps: count(row, 12)?,
            retirements: count(row, 13)?,
            pit_stops: count(row, 14)?,
            places_gained: row.get(15)?,
            race_points: row.get(16)?,
            sprint_points: row.get(17)?,
            best_finish: row.get(18)?,
        },
    })
}

impl Database {
    /// The seasons of one entrant, or of all without their teams, by name and then year.
    pub(crate) fn seasons(&self, kind: Championship, name: Option<&str>, scope: &Scope) -> Result<Vec<SeasonTally>> {
        let entrant = kind.entrant();
        let condition = name.map_or_else(|| "{scope}".to_owned(), |_| format!("{{scope}} AND {entrant} = :name"));
        let tallies = if scope.is_whole_seasons() {
            format!("{entrant}_seasons WHERE {condition}")
        } else {
            format!(
                "({}) JOIN (SELECT {entrant}, year, position, points, champion, status FROM {entrant}_seasons)
                 USING ({entrant}, year)",
                tally_sql(kind, &condition, name.is_some())
            )
        };
        let sql = format!(
            "SELECT {entrant}, year, position, points, champion, status, {FIGURES} FROM {tallies} ORDER BY 1, 2"
        );
        self.rows_in(scope, &sql, &[(":name", &name)], season)
    }

    /// The number of each race in which somebody achieved it, with their name, in order.
    pub(crate) fn achievers(&self, kind: Championship, scope: &Scope, feat: Feat) -> Result<Vec<(u32, String)>> {
        let (entrant, condition) = (kind.entrant(), condition(feat));
        let sql = format!("SELECT DISTINCT race_no, {entrant} FROM results WHERE {condition} AND {{scope}} ORDER BY 1");
        self.rows_in(scope, &sql, &[], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    /// Each race in which they achieved it, in order.
    pub(crate) fn feats(&self, subject: &Competitor, scope: &Scope, feat: Feat) -> Result<Vec<Milestone>> {
        let condition = condition(feat);
        let (own, with) = match subject.kind {
            Championship::Drivers => ("driver", "constructor"),
            Championship::Constructors => ("constructor", "driver"),
        };
        let sql = format!(
            "SELECT year || ' ' || grand_prix, date, {with}, min(rowid) FROM results
             WHERE {own} = :name AND {condition} AND {{scope}} GROUP BY race_no ORDER BY race_no"
        );
        self.rows_in(scope, &sql, &[(":name", &subject.name)], |row| {
            Ok(Milestone { race: row.get(0)?, date: date(row, 1)?, with: row.get(2)? })
        })
    }
}

fn condition(feat: Feat) -> String {
    match feat {
        Feat::Entry => "TRUE".to_owned(),
        Feat::Start => "started".to_owned(),
        Feat::Pole => "pole".to_owned(),
        Feat::Points => "points > 0".to_owned(),
        Feat::Finish(place) => format!("+position <= {place}"),
    }
}

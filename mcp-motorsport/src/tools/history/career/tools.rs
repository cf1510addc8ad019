//! `get_career`.

use futures_util::future::{join, join_all};
use mcp_common::{Error, Json, Result};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{self, Career, Matchups, Tables};
use super::head_to_head::{self, Pairing};
use super::resolve;
use crate::analysis::{championship, sessions};
use crate::model::competitor::Competitor;
use crate::model::race::Race;
use crate::model::standings::Championship;
use crate::tools::history::HistoryTools;

#[derive(Deserialize, JsonSchema)]
struct GetCareer {
    /// Name, best in full, or three-letter code.
    driver: Option<String>,
    /// A team, instead of a driver.
    constructor: Option<String>,
    /// One season, with its head-to-head. Default: the whole career.
    #[schemars(range(min = 1950, max = 2100))]
    year: Option<u16>,
    /// With year: the driver or team to compare with. Default: the teammate.
    other: Option<String>,
}

#[tool_router(router = careers, vis = "pub(crate)")]
impl HistoryTools {
    /// An F1 driver's or constructor's starts, wins, podiums, poles, points and titles by season, since 1950. With year,
    /// that season's head-to-head in qualifying and races, with the median qualifying gap and the gap to pole by round.
    /// Example: driver=Norris year=2024.
    #[tool]
    async fn get_career(&self, Parameters(args): Parameters<GetCareer>) -> Result<Json<Career>> {
        let (kind, name) = match (&args.driver, &args.constructor) {
            (Some(driver), None) => (Championship::Drivers, driver),
            (None, Some(constructor)) => (Championship::Constructors, constructor),
            _ => return Err(Error::caller("Give either `driver` or `constructor`.")),
        };
        match (args.year, args.other.as_deref()) {
            (Some(year), other) => {
                self.one_season(kind, name, year, other.filter(|other| !sessions::means_teammate(other))).await
            }
            (None, None) => self.whole_career(kind, name).await,
            (None, Some(_)) => Err(Error::caller("A head-to-head is of one season. Give `year` with `other`.")),
        }
    }

    async fn whole_career(&self, kind: Championship, name: &str) -> Result<Json<Career>> {
        let mut notes = Vec::new();
        let subject = match kind {
            Championship::Drivers => {
                resolve::driver(&self.history.candidate_drivers(name).await?, name, "F1 drivers", &mut notes)?
            }
            Championship::Constructors => {
                resolve::constructor(&self.history.constructors().await?, name, "F1 constructors", &mut notes)?
            }
        };
        let career = self.history.career(&subject).await?;
        let tables = self.tables(kind, career.possible_title_years).await;
        Ok(answer::career(&subject, &career.races, &tables).notes(notes))
    }

    async fn one_season(&self, kind: Championship, name: &str, year: u16, other: Option<&str>) -> Result<Json<Career>> {
        let races = self.history.season_results(year).await?;
        if races.is_empty() {
            return Err(Error::caller(format!("No race of {year} has a result yet. Give an earlier `year`.")));
        }
        let mut notes = Vec::new();
        let subject = entrant(&races, kind, name, year, &mut notes)?;
        let other = other.map(|other| entrant(&races, kind, other, year, &mut notes)).transpose()?;
        if other.as_ref() == Some(&subject) {
            return Err(Error::caller(format!("`other` is {} too. Name someone else, or leave it out.", subject.name)));
        }
        let years = (year >= kind.first_year()).then_some(year).into_iter().collect();
        let (qualifying, tables) = join(self.history.season_qualifying(year), self.tables(kind, years)).await;
        let qualifying = qualifying.unwrap_or_else(|error| {
            notes.push(format!("Qualifying could not be fetched. {error}"));
            Vec::new()
        });
        let rounds = head_to_head::rounds(&races, &qualifying);
        let (side, pairings) = if let Some(other) = other {
            (subject.clone(), vec![Pairing { other, rounds: rounds.clone() }])
        } else {
            let own = races.iter().flat_map(|race| &race.results).filter(|finish| subject.ran(finish));
            let side = head_to_head::most_frequent_drivers(own).into_iter().next().unwrap_or_else(|| subject.clone());
            let pairings = head_to_head::teammates(&rounds, &side);
            (side, pairings)
        };
        let matchups = Matchups { side, rounds: &rounds, pairings };
        Ok(answer::season(&subject, year, &races, &tables, &matchups).notes(notes))
    }

    async fn tables(&self, kind: Championship, years: Vec<u16>) -> Tables {
        let table = async |year| {
            let season = championship::season(&self.history, year, kind, None).await.ok().flatten();
            (year, season.filter(championship::Season::has_calendar))
        };
        join_all(years.into_iter().map(table)).await.into_iter().collect()
    }
}

/// The driver or constructor of this name, or the driver of this car number, among those who entered a season's races.
fn entrant(races: &[Race], kind: Championship, name: &str, year: u16, notes: &mut Vec<String>) -> Result<Competitor> {
    let finishes = races.iter().flat_map(|race| &race.results);
    if kind == Championship::Constructors {
        let mut all: Vec<_> = finishes.map(|finish| finish.constructor.clone()).collect();
        all.sort_by(|one, other| one.id.cmp(&other.id));
        all.dedup_by(|one, other| one.id == other.id);
        return resolve::constructor(&all, name, &format!("constructors of {year}"), notes);
    }
    if let Ok(number) = name.trim().trim_start_matches('#').parse() {
        let drivers =
            head_to_head::most_frequent_drivers(finishes.clone().filter(|finish| finish.number == Some(number)));
        if let [driver] = &drivers[..] {
            return Ok(driver.clone());
        }
        return Err(Error::caller(format!("Car {number} was not one driver's in {year}. Give a name.")));
    }
    let mut all: Vec<_> = finishes.map(|finish| finish.driver.clone()).collect();
    all.sort_by(|one, other| one.id.cmp(&other.id));
    all.dedup_by(|one, other| one.id == other.id);
    resolve::driver(&all, name, &format!("drivers of {year}"), notes)
}

//! `get_career`.

use futures_util::future::{join, join_all, try_join_all};
use mcp_common::{Error, Json, Result, text};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{self, Career, Contest, Tables};
use super::head_to_head::{self, Pairing};
use super::resolve::{self, Subject};
use super::tally::{self, Tally};
use crate::analysis::{championship, sessions};
use crate::model::standings::Kind;
use crate::sources::jolpica::{Driver, Race};
use crate::tools::history::HistoryTools;

/// Jolpica has no qualifying results before this.
const FIRST_QUALIFYING_YEAR: u16 = 1994;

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
            (Some(driver), None) => (Kind::Drivers, driver),
            (None, Some(constructor)) => (Kind::Constructors, constructor),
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

    async fn whole_career(&self, kind: Kind, name: &str) -> Result<Json<Career>> {
        let mut notes = Vec::new();
        let (list, subject) = match kind {
            Kind::Drivers => ("drivers", self.driver(name, &mut notes).await?),
            Kind::Constructors => {
                let all = self.jolpica.list("constructors").await?;
                ("constructors", resolve::constructor(&all, name, "F1 constructors", &mut notes)?)
            }
        };
        let paths: Vec<_> = subject.ids.iter().map(|id| format!("{list}/{id}/results")).collect();
        let races = tally::merged(try_join_all(paths.iter().map(|path| self.jolpica.list(path))).await?);
        let seasons = Tally::by_season(&subject, &races).into_iter();
        let years = seasons.filter(|(year, tally)| tally.may_be_champion(kind, *year)).map(|(year, _)| year);
        let tables = self.tables(kind, years.collect()).await;
        Ok(answer::career(&subject, &races, &tables).notes(notes))
    }

    /// The list of all drivers takes nine requests, so a full name is first tried as an id. A guess counts only if
    /// that driver bears the whole name, which no two of them share.
    async fn driver(&self, name: &str, notes: &mut Vec<String>) -> Result<Subject> {
        let typed = text::words(name);
        for id in resolve::likely_ids(&typed) {
            let Ok(found) = self.jolpica.list::<Driver>(&format!("drivers/{id}")).await else { break };
            if let Some(driver) = found.iter().find(|driver| text::words(&driver.full_name()) == typed) {
                return Ok(driver.into());
            }
        }
        resolve::driver(&self.jolpica.list("drivers").await?, name, "F1 drivers", notes)
    }

    async fn one_season(&self, kind: Kind, name: &str, year: u16, other: Option<&str>) -> Result<Json<Career>> {
        let races = tally::merged(vec![self.jolpica.list(&format!("{year}/results")).await?]);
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
        let (qualifying, tables) = join(self.qualifying(year), self.tables(kind, years)).await;
        let qualifying = qualifying.unwrap_or_else(|error| {
            notes.push(format!("Qualifying could not be fetched. {error}"));
            Vec::new()
        });
        let rounds = head_to_head::rounds(&races, &qualifying);
        let (side, pairings) = if let Some(other) = other {
            (subject.clone(), vec![Pairing { other, rounds: rounds.clone() }])
        } else {
            let own = races.iter().flat_map(|race| &race.results).filter(|finish| subject.ran(finish));
            let side = head_to_head::regulars(own).into_iter().next().unwrap_or_else(|| subject.clone());
            let pairings = head_to_head::teammates(&rounds, &side);
            (side, pairings)
        };
        let contest = Contest { side, rounds: &rounds, pairings };
        Ok(answer::season(&subject, year, &races, &tables, &contest).notes(notes))
    }

    async fn qualifying(&self, year: u16) -> Result<Vec<Race>> {
        if year < FIRST_QUALIFYING_YEAR {
            Ok(Vec::new())
        } else {
            self.jolpica.list(&format!("{year}/qualifying")).await
        }
    }

    async fn tables(&self, kind: Kind, years: Vec<u16>) -> Tables {
        let table = async |year| {
            let season = championship::season(&self.jolpica, year, kind, None).await.ok().flatten();
            (year, season.filter(championship::Season::has_calendar))
        };
        join_all(years.into_iter().map(table)).await.into_iter().collect()
    }
}

/// The driver or constructor of this name, or the driver of this car number, among those who entered a season's races.
fn entrant(races: &[Race], kind: Kind, name: &str, year: u16, notes: &mut Vec<String>) -> Result<Subject> {
    let finishes = races.iter().flat_map(|race| &race.results);
    if kind == Kind::Constructors {
        let mut all: Vec<_> = finishes.map(|finish| finish.constructor.clone()).collect();
        all.sort_by(|one, other| one.id.cmp(&other.id));
        all.dedup_by(|one, other| one.id == other.id);
        return resolve::constructor(&all, name, &format!("constructors of {year}"), notes);
    }
    if let Ok(number) = name.trim().trim_start_matches('#').parse() {
        let drivers = head_to_head::regulars(finishes.clone().filter(|finish| finish.number == Some(number)));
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

//! Typed questions about the championship since 1950. Jolpica answers them. It has an hourly limit, so
//! several are asked in the way that takes the fewest requests.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use futures_util::future::try_join_all;
use mcp_common::{Check, Result, Setup, text};

use super::jolpica::{self, First, Jolpica, Races};
use crate::model::competitor::Competitor;
use crate::model::race::{Circuit, Constructor, Driver, Race, RaceLap};
use crate::model::session_kind::SessionKind;
use crate::model::standings::{Championship, Standings};

/// The service that a failure or a gap in the record is put down to.
pub(crate) const SOURCE: &str = jolpica::NAME;

/// Jolpica has no qualifying results before this.
const FIRST_QUALIFYING_YEAR: u16 = 1994;
/// Jolpica has no pit stops before this.
const FIRST_STOPS_YEAR: u16 = 2011;
/// Up to this many seasons are fetched one by one, which is cheaper than the dozen pages of all time.
const FEW_SEASONS: usize = 4;

/// A driver's or a constructor's race results.
pub(crate) struct Career {
    /// In order, each with only their own results.
    pub races: Vec<Race>,
    /// They were champion in no other season, so no other table need be looked up.
    pub possible_title_years: Vec<u16>,
}

#[derive(Clone)]
pub(crate) struct History(Jolpica);

impl History {
    pub(crate) fn new(setup: &Setup) -> Result<Self> {
        Jolpica::new(setup).map(Self)
    }

    /// A season's rounds, in order. Cancelled events are not among them.
    pub(crate) async fn calendar(&self, year: u16) -> Result<Vec<Race>> {
        self.0.calendar(year).await
    }

    /// The round with its result for `kind`, which must be a race, a sprint or qualifying. `None` if there is no result.
    pub(crate) async fn round(&self, year: u16, round: u32, kind: SessionKind) -> Result<Option<Race>> {
        let has_result =
            |race: &Race| race.results.len() + race.sprint_results.len() + race.qualifying_results.len() > 0;
        Ok(self.0.results(year, Some(round), kind).await?.into_iter().find(has_result))
    }

    /// Every race of a season that has a result, in order.
    pub(crate) async fn season_results(&self, year: u16) -> Result<Vec<Race>> {
        Ok(merged(vec![self.0.results(year, None, SessionKind::Race).await?]))
    }

    /// The rounds of a season whose qualifying is on record.
    pub(crate) async fn season_qualifying(&self, year: u16) -> Result<Vec<Race>> {
        if year < FIRST_QUALIFYING_YEAR {
            return Ok(Vec::new());
        }
        self.0.results(year, None, SessionKind::Qualifying).await
    }

    /// The table after `round`, or the season's latest.
    pub(crate) async fn standings(
        &self,
        year: u16,
        kind: Championship,
        round: Option<usize>,
    ) -> Result<Option<Standings>> {
        self.0.standings(year, kind, round).await
    }

    pub(crate) async fn career(&self, subject: &Competitor) -> Result<Career> {
        let races = merged(try_join_all(subject.ids.iter().map(|id| self.0.results_of(subject.kind, id))).await?);
        let won = |race: &&Race| race.results.iter().any(|finish| subject.ran(finish) && finish.position == Some(1));
        let possible_title_years = races
            .chunk_by(|one, next| one.year == next.year)
            .filter(|season| may_be_champion(subject.kind, season[0].year, season.iter().filter(won).count()))
            .map(|season| season[0].year)
            .collect();
        Ok(Career { races, possible_title_years })
    }

    /// The races of these years, at one circuit or all, each with the results of its winning car.
    pub(crate) async fn winners(&self, circuit: Option<&Circuit>, years: &RangeInclusive<u16>) -> Result<Vec<Race>> {
        self.firsts(First::AtTheFinish, circuit, years).await
    }

    /// The same, each with the results of the car that was first on the grid.
    pub(crate) async fn pole_sitters(
        &self,
        circuit: Option<&Circuit>,
        years: &RangeInclusive<u16>,
    ) -> Result<Vec<Race>> {
        self.firsts(First::OnTheGrid, circuit, years).await
    }

    async fn firsts(&self, first: First, circuit: Option<&Circuit>, years: &RangeInclusive<u16>) -> Result<Vec<Race>> {
        let scopes = match circuit {
            Some(circuit) => vec![Races::At(circuit)],
            None if years.len() <= FEW_SEASONS => years.clone().map(Races::Season).collect(),
            None => vec![Races::All],
        };
        let lists = try_join_all(scopes.into_iter().map(|races| self.0.firsts(first, races))).await?;
        Ok(lists.into_iter().flatten().filter(|race| years.contains(&race.year)).collect())
    }

    /// The drivers among whom to look for `name`: the one whose full name it is, or else all of them.
    pub(crate) async fn candidate_drivers(&self, name: &str) -> Result<Vec<Driver>> {
        // The list of all drivers takes nine requests, so a full name is first tried as an id. No two drivers share one.
        let typed = text::words(name);
        for id in likely_ids(&typed) {
            let Ok(found) = self.0.drivers_with_id(&id).await else { break };
            if let Some(driver) = found.into_iter().find(|driver| text::words(&driver.full_name()) == typed) {
                return Ok(vec![driver]);
            }
        }
        self.0.drivers().await
    }

    pub(crate) async fn constructors(&self) -> Result<Vec<Constructor>> {
        self.0.constructors().await
    }

    pub(crate) async fn circuits(&self) -> Result<Vec<Circuit>> {
        self.0.circuits().await
    }

    /// One driver's laps of a race, as [`Self::round`] gave it.
    pub(crate) async fn laps(&self, race: &Race, driver_id: &str) -> Result<Vec<RaceLap>> {
        self.0.laps(race, driver_id).await
    }

    /// The laps at whose end a driver came into the pits. `None` if the race's stops are not on record.
    pub(crate) async fn in_laps(&self, race: &Race, driver_id: &str) -> Result<Option<Vec<u32>>> {
        if race.year < FIRST_STOPS_YEAR {
            return Ok(None);
        }
        self.0.in_laps(race, driver_id).await
    }

    pub(crate) async fn check(self) -> Result<Check> {
        self.0.check().await
    }
}

/// Every champion driver has won a race, and up to 2025 every champion constructor won three.
fn may_be_champion(kind: Championship, year: u16, wins: usize) -> bool {
    let fewest_wins = if kind == Championship::Constructors && year <= 2025 { 3 } else { 1 };
    year >= kind.first_year() && wins >= fewest_wins
}

/// One list in order of date, from the lists of a constructor's several ids.
fn merged(lists: Vec<Vec<Race>>) -> Vec<Race> {
    let mut races = BTreeMap::<_, Race>::new();
    for mut race in lists.into_iter().flatten() {
        let results = std::mem::take(&mut race.results);
        races.entry((race.year, race.round)).or_insert(race).results.extend(results);
    }
    races.into_values().collect()
}

/// Longer than any word of a driver's name.
const LONGEST_WORD: usize = 20;

/// Most of Jolpica's ids are the surname, or the full name where that was taken. These guesses go into a path, so they
/// hold only letters and `_`.
fn likely_ids(words: &[String]) -> Vec<String> {
    let is_plain =
        words.iter().all(|word| word.len() <= LONGEST_WORD && word.bytes().all(|byte| byte.is_ascii_lowercase()));
    if is_plain && (2..=4).contains(&words.len()) { vec![words[1..].join("_"), words.join("_")] } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guessed_id_is_short_and_has_nothing_that_a_path_could_misread() {
        let guesses = |name: &str| likely_ids(&text::words(name));
        assert_eq!(guesses("Nyck de Vries"), ["de_vries", "nyck_de_vries"]);
        assert_eq!(guesses("../Pérez?x=/y#"), ["x_y", "perez_x_y"]);
        for name in ["Senna", "car 44", "a b c d e", &format!("a {}", "b".repeat(21))] {
            assert_eq!(guesses(name), [""; 0], "{name}");
        }
    }
}

//! Who has most of something that adds up over seasons.

use mcp_common::{Error, Result, number, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::answer::{Sheet, tied};
use crate::model::standings::Championship;
use crate::model::tally::{SeasonTally, Tally};

pub(super) const USUAL_ROWS: u32 = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    Wins,
    Poles,
    Podiums,
    Starts,
    FastestLaps,
    Points,
    Titles,
    Retirements,
    PlacesGained,
    PitStops,
}

impl Measure {
    fn name(self) -> &'static str {
        match self {
            Self::Wins => "wins",
            Self::Poles => "poles",
            Self::Podiums => "podiums",
            Self::Starts => "starts",
            Self::FastestLaps => "fastest laps",
            Self::Points => "points",
            Self::Titles => "titles",
            Self::Retirements => "retirements",
            Self::PlacesGained => "places gained in all, less those lost",
            Self::PitStops => "pit stops in all",
        }
    }

    fn of(self, SeasonTally { tally, place, .. }: &SeasonTally) -> f64 {
        match self {
            Self::Wins => tally.wins as f64,
            Self::Poles => tally.poles as f64,
            Self::Podiums => tally.podiums as f64,
            Self::Starts => tally.starts as f64,
            Self::FastestLaps => tally.fastest_laps as f64,
            Self::Points => tally.points(),
            Self::Titles => place.is_champion.into(),
            Self::Retirements => tally.retirements as f64,
            Self::PlacesGained => tally.places_gained.into(),
            Self::PitStops => tally.pit_stops as f64,
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Holder {
    pub name: String,
    pub total: f64,
    pub starts: usize,
    /// Of the seasons that added to the total.
    pub first_year: u16,
    pub last_year: u16,
}

/// Everyone with a total above zero, the highest first. Of two that are level, the one who got there sooner.
pub(super) fn holders(seasons: &[SeasonTally], measure: Measure) -> Vec<Holder> {
    let holder = |own: &[SeasonTally]| {
        let counted = || own.iter().filter(|season| measure.of(season) != 0.0);
        let (first, last) = (counted().next()?, counted().next_back()?);
        let total = number::decimals(own.iter().map(|season| measure.of(season)).sum(), 2);
        let starts = Tally::sum(own).starts;
        (total > 0.0).then(|| Holder {
            name: first.name.clone(),
            total,
            starts,
            first_year: first.year,
            last_year: last.year,
        })
    };
    let mut holders: Vec<_> = seasons.chunk_by(|one, next| one.name == next.name).filter_map(holder).collect();
    holders.sort_by(|one, other| other.total.total_cmp(&one.total).then(one.last_year.cmp(&other.last_year)));
    holders
}

/// "Hamilton and Schumacher (5 each)", for each group that is level.
pub(super) fn in_words(holders: &[Holder]) -> impl Iterator<Item = String> {
    holders.chunk_by(|one, next| one.total.total_cmp(&next.total).is_eq()).map(|level| {
        let each = if level.len() > 1 { " each" } else { "" };
        format!("{} ({}{each})", tied(level.iter().map(|holder| holder.name.clone())), level[0].total)
    })
}

pub(super) fn fill(sheet: &mut Sheet, measure: Measure) -> Result<()> {
    if measure == Measure::Titles && sheet.scope.has_venue() {
        return Err(Error::caller("A title is won over a season. Leave out `circuit` and `grand_prix`."));
    }
    let of = |kind| sheet.database.seasons(kind, None, &sheet.scope).map(|seasons| holders(&seasons, measure));
    let (drivers, teams) = (of(Championship::Drivers)?, of(Championship::Constructors)?);
    let next = in_words(&drivers).nth(1).map(|next| format!(", then {next}")).unwrap_or_default();
    let of_teams = in_words(&teams).next().map(|first| format!("; of constructors, {first}")).unwrap_or_default();
    sheet.sentences.push(match in_words(&drivers).next() {
        Some(first) => format!("Most {}: {first}{next}{of_teams}.", measure.name()),
        None => format!("Most {}: no driver has any{of_teams}.", measure.name()),
    });
    if matches!(measure, Measure::Wins | Measure::Poles | Measure::Podiums | Measure::Titles) && drivers.len() > 1 {
        sheet.sentences.push(format!("{} have at least one.", text::count(drivers.len(), "driver")));
    }
    if measure == Measure::Points {
        sheet.notes.push(
            "Points are as awarded at the time, with sprints and before any were dropped. Constructors score from 1958."
                .to_owned(),
        );
    }
    // Beside a list of single races, the totals take less room.
    let is_beside_more = matches!(measure, Measure::Retirements | Measure::PlacesGained | Measure::PitStops);
    let most = sheet.limit.unwrap_or(if is_beside_more { USUAL_ROWS / 2 } else { USUAL_ROWS });
    sheet.records.drivers = sheet.top(drivers, most, |holder| holder.total);
    sheet.records.constructors = sheet.top(teams, most, |holder| holder.total);
    Ok(())
}

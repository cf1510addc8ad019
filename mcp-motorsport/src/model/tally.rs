//! What a driver or a constructor achieved, by season and in all.

use jiff::civil::Date;

use super::standings::Sanction;

/// The figures that add up over seasons.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub entries: usize,
    pub starts: usize,
    pub wins: usize,
    pub podiums: usize,
    pub poles: usize,
    pub fastest_laps: usize,
    /// With those that came late enough to be classified.
    pub retirements: usize,
    pub pit_stops: usize,
    /// From the grid to the flag, less those lost.
    pub places_gained: i32,
    /// As awarded in Grands Prix, before any were dropped.
    pub race_points: f64,
    pub sprint_points: f64,
    pub best_finish: Option<u32>,
}

impl Tally {
    pub(crate) fn sum<'a>(seasons: impl IntoIterator<Item = &'a SeasonTally>) -> Self {
        seasons.into_iter().fold(Self::default(), |sum, SeasonTally { tally, .. }| Self {
            entries: sum.entries + tally.entries,
            starts: sum.starts + tally.starts,
            wins: sum.wins + tally.wins,
            podiums: sum.podiums + tally.podiums,
            poles: sum.poles + tally.poles,
            fastest_laps: sum.fastest_laps + tally.fastest_laps,
            retirements: sum.retirements + tally.retirements,
            pit_stops: sum.pit_stops + tally.pit_stops,
            places_gained: sum.places_gained + tally.places_gained,
            race_points: sum.race_points + tally.race_points,
            sprint_points: sum.sprint_points + tally.sprint_points,
            best_finish: sum.best_finish.into_iter().chain(tally.best_finish).min(),
        })
    }

    pub(crate) fn points(&self) -> f64 {
        self.race_points + self.sprint_points
    }
}

#[derive(Debug)]
pub(crate) struct SeasonTally {
    pub name: String,
    pub year: u16,
    /// A driver's, in order, between commas.
    pub teams: Option<String>,
    pub tally: Tally,
    /// Over the whole season, even where the tally is of a part.
    pub place: ChampionshipPlace,
}

#[derive(Debug)]
pub(crate) struct ChampionshipPlace {
    pub position: Option<u32>,
    pub points: Option<f64>,
    pub sanction: Option<Sanction>,
    pub is_champion: bool,
}

/// Something that is achieved in one race.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Feat {
    Entry,
    Start,
    Pole,
    /// In the Grand Prix itself.
    Points,
    /// In this place or better.
    Finish(u32),
}

/// A race in which a feat was achieved.
#[derive(Clone, Debug)]
pub(crate) struct Milestone {
    /// "2012 Spanish Grand Prix".
    pub race: String,
    pub date: Option<Date>,
    /// A driver's team, or a team's driver.
    pub with: String,
}

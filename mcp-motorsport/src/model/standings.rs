//! A championship table.

use mcp_common::text;
use schemars::JsonSchema;
use serde::Deserialize;

use super::race::{Constructor, Driver};
use super::title::Score;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Championship {
    #[default]
    #[serde(alias = "driver")]
    Drivers,
    #[serde(alias = "constructor")]
    Constructors,
}

impl Championship {
    pub(crate) const BOTH: [Self; 2] = [Self::Drivers, Self::Constructors];

    pub(crate) fn first_year(self) -> u16 {
        match self {
            Self::Drivers => 1950,
            Self::Constructors => 1958,
        }
    }

    /// "driver" or "constructor".
    pub(crate) fn entrant(self) -> &'static str {
        match self {
            Self::Drivers => "driver",
            Self::Constructors => "constructor",
        }
    }

    pub(crate) fn possessive(self) -> &'static str {
        match self {
            Self::Drivers => "drivers'",
            Self::Constructors => "constructors'",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Standings {
    /// The round after which the source says that it stands. See [`Self::races_counted`].
    pub round: usize,
    pub rows: Vec<Standing>,
}

impl Standings {
    pub(crate) fn total_points(&self) -> f64 {
        self.rows.iter().map(|row| row.points).sum()
    }

    /// Jolpica names a round as soon as it holds anything of that weekend, so the wins tell how many races are in.
    /// A larger shortfall in a past season is not that: some early rounds counted for drivers only.
    pub(crate) fn races_counted(&self, is_past_season: bool) -> usize {
        let wins: usize = self.rows.iter().map(|row| row.wins).sum();
        if is_past_season && wins + 1 < self.round { self.round } else { wins.min(self.round) }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Standing {
    pub position: Option<u32>,
    pub sanction: Option<Sanction>,
    pub points: f64,
    pub wins: usize,
    pub entrant: Entrant,
}

#[derive(Clone, Debug)]
pub(crate) enum Entrant {
    Driver { driver: Driver, constructors: Vec<Constructor> },
    Constructor(Constructor),
}

/// Where a title was won.
pub(crate) struct Decision {
    pub round: u32,
    pub grand_prix: String,
    /// The first two, each with all that they scored, dropped results included.
    pub scored: Vec<(String, f64)>,
}

/// How an entrant was put out of the championship.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Sanction {
    Disqualified,
    Excluded,
}

impl Sanction {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Disqualified => "disqualified",
            Self::Excluded => "excluded",
        }
    }
}

/// One entrant's line in the table after one round.
#[derive(Debug)]
pub(crate) struct Progress {
    pub round: u32,
    pub grand_prix: String,
    pub name: String,
    pub position: Option<u32>,
    pub points: f64,
}

impl Standing {
    pub(crate) fn tally(&self) -> Score {
        Score { points: self.points, wins: self.wins }
    }

    pub(crate) fn driver(&self) -> Option<&Driver> {
        if let Entrant::Driver { driver, .. } = &self.entrant { Some(driver) } else { None }
    }

    pub(crate) fn name(&self) -> String {
        match &self.entrant {
            Entrant::Driver { driver, .. } => driver.full_name(),
            Entrant::Constructor(constructor) => constructor.name.clone(),
        }
    }

    pub(crate) fn teams(&self) -> Option<String> {
        match &self.entrant {
            Entrant::Driver { constructors, .. } if !constructors.is_empty() => {
                Some(text::list(constructors.iter().map(|team| &team.name)))
            }
            _ => None,
        }
    }

    /// "1 point", "12.5 points".
    pub(crate) fn score(&self) -> String {
        in_points(self.points)
    }
}

pub(crate) fn in_points(points: f64) -> String {
    let plural = if points.total_cmp(&1.0).is_eq() { "" } else { "s" };
    format!("{points} point{plural}")
}

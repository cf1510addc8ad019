//! A championship table as Jolpica lists it.

use mcp_common::text;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::sources::jolpica::{Constructor, Driver, Listed, number, optional_number};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    #[default]
    #[serde(alias = "driver")]
    Drivers,
    #[serde(alias = "constructor")]
    Constructors,
}

impl Kind {
    pub(crate) fn first_year(self) -> u16 {
        match self {
            Self::Drivers => 1950,
            Self::Constructors => 1958,
        }
    }

    pub(crate) fn possessive(self) -> &'static str {
        match self {
            Self::Drivers => "drivers'",
            Self::Constructors => "constructors'",
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct StandingsList {
    #[serde(deserialize_with = "number")]
    pub round: usize,
    #[serde(rename = "DriverStandings", alias = "ConstructorStandings", default)]
    pub rows: Vec<Standing>,
}

impl Listed for StandingsList {
    const PLACE: [&'static str; 2] = ["StandingsTable", "StandingsLists"];

    fn absorb(&mut self, next: Self) -> Option<Self> {
        self.rows.extend(next.rows);
        None
    }
}

impl StandingsList {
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

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Standing {
    #[serde(default, deserialize_with = "optional_number")]
    pub position: Option<u32>,
    /// Digits, or D disqualified, E excluded, - not classified.
    #[serde(rename = "positionText")]
    position_text: Option<String>,
    #[serde(deserialize_with = "number")]
    pub points: f64,
    #[serde(deserialize_with = "number")]
    pub wins: usize,
    #[serde(flatten)]
    entrant: Entrant,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, rename_all_fields = "PascalCase")]
enum Entrant {
    Driver {
        driver: Driver,
        #[serde(default)]
        constructors: Vec<Constructor>,
    },
    Constructor {
        constructor: Constructor,
    },
}

impl Standing {
    pub(crate) fn driver(&self) -> Option<&Driver> {
        if let Entrant::Driver { driver, .. } = &self.entrant { Some(driver) } else { None }
    }

    pub(crate) fn id(&self) -> &str {
        match &self.entrant {
            Entrant::Driver { driver, .. } => &driver.id,
            Entrant::Constructor { constructor } => &constructor.id,
        }
    }

    pub(crate) fn name(&self) -> String {
        match &self.entrant {
            Entrant::Driver { driver, .. } => driver.full_name(),
            Entrant::Constructor { constructor } => constructor.name.clone(),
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

    /// How they were put out of the championship, if they were.
    pub(crate) fn sanction(&self) -> Option<&'static str> {
        match self.position_text.as_deref() {
            Some("D") => Some("disqualified"),
            Some("E") => Some("excluded"),
            _ => None,
        }
    }

    /// "1 point", "12.5 points".
    pub(crate) fn score(&self) -> String {
        in_points(self.points)
    }
}

pub(crate) fn in_points(points: f64) -> String {
    match points.to_string().as_str() {
        "1" => "1 point".to_owned(),
        other => format!("{other} points"),
    }
}

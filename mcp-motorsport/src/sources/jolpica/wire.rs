//! Jolpica's objects. Every number is sent as text, and what is unknown is absent or null.

use std::fmt::Display;
use std::str::FromStr;

use jiff::civil::Date;
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer};

use crate::model::millis::Millis;

/// For `#[serde(deserialize_with)]`.
pub(super) fn number<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(from: D) -> Result<T, D::Error> {
    String::deserialize(from)?.parse().map_err(de::Error::custom)
}

/// For `#[serde(default, deserialize_with)]`.
fn optional_number<'de, D: Deserializer<'de>, T: FromStr>(from: D) -> Result<Option<T>, D::Error> {
    Ok(Option::<String>::deserialize(from)?.and_then(|text| text.parse().ok()))
}

fn race_name<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or_else(|| "unnamed Grand Prix".into()))
}

fn lap_time<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Millis>, D::Error> {
    Ok(Option::<String>::deserialize(from)?.as_deref().and_then(Millis::parse))
}

/// An item of one of Jolpica's lists.
pub(super) trait Listed: DeserializeOwned + Clone + Send + Sync + 'static {
    /// Where the list is in `MRData`, such as `["RaceTable", "Races"]`.
    const PLACE: [&'static str; 2];

    /// Takes in `next` if it is the rest of this item, cut off by the end of a page. Otherwise gives it back.
    fn absorb(&mut self, next: Self) -> Option<Self> {
        Some(next)
    }
}

/// A round, with whichever of its lists the path asked for.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Race {
    #[serde(rename = "season", deserialize_with = "number")]
    pub year: u16,
    #[serde(rename = "round", deserialize_with = "number")]
    pub round: u32,
    #[serde(rename = "raceName", deserialize_with = "race_name")]
    pub name: String,
    #[serde(flatten)]
    pub start: Start,
    pub circuit: Circuit,
    pub first_practice: Option<Start>,
    pub second_practice: Option<Start>,
    pub third_practice: Option<Start>,
    pub qualifying: Option<Start>,
    pub sprint: Option<Start>,
    #[serde(alias = "SprintShootout")]
    pub sprint_qualifying: Option<Start>,
    #[serde(default)]
    pub results: Vec<Finish>,
    #[serde(default)]
    pub sprint_results: Vec<Finish>,
    #[serde(default)]
    pub qualifying_results: Vec<Qualifier>,
    #[serde(default)]
    pub laps: Vec<RaceLap>,
    #[serde(default)]
    pub pit_stops: Vec<PitStop>,
}

impl Listed for Race {
    const PLACE: [&'static str; 2] = ["RaceTable", "Races"];

    fn absorb(&mut self, next: Self) -> Option<Self> {
        if (self.year, self.round) != (next.year, next.round) {
            return Some(next);
        }
        self.results.extend(next.results);
        self.sprint_results.extend(next.sprint_results);
        self.qualifying_results.extend(next.qualifying_results);
        self.pit_stops.extend(next.pit_stops);
        for lap in next.laps {
            match self.laps.last_mut().filter(|last| last.number == lap.number) {
                Some(last) => last.timings.extend(lap.timings),
                None => self.laps.push(lap),
            }
        }
        None
    }
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Start {
    pub date: Date,
    /// `15:00:00Z`.
    pub time: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Circuit {
    #[serde(rename = "circuitId")]
    pub id: String,
    #[serde(rename = "circuitName")]
    pub name: String,
    #[serde(rename = "Location", default)]
    pub location: Location,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(super) struct Location {
    pub locality: Option<String>,
    pub country: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Driver {
    #[serde(rename = "driverId")]
    pub id: String,
    pub given_name: String,
    pub family_name: String,
    pub code: Option<String>,
    #[serde(default, deserialize_with = "optional_number")]
    pub date_of_birth: Option<Date>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Constructor {
    pub name: String,
}

/// One driver's result in a race or a sprint. Drivers who shared a car share a position.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Finish {
    /// The car's number on the day.
    #[serde(default, deserialize_with = "optional_number")]
    pub number: Option<u32>,
    /// Digits, or R retired, D disqualified, E excluded, W withdrew, F failed to qualify, N not classified.
    pub position_text: String,
    #[serde(default, deserialize_with = "optional_number")]
    pub points: Option<f64>,
    #[serde(rename = "Driver")]
    pub driver: Driver,
    #[serde(rename = "Constructor")]
    pub constructor: Constructor,
    /// 0 for a start from the pit lane, or for none.
    #[serde(default, deserialize_with = "optional_number")]
    pub grid: Option<u32>,
    #[serde(default, deserialize_with = "optional_number")]
    pub laps: Option<u32>,
    #[serde(default)]
    pub status: String,
    #[serde(rename = "Time")]
    pub time: Option<RaceTime>,
    #[serde(rename = "FastestLap")]
    pub fastest_lap: Option<FastestLap>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct RaceTime {
    /// For the laps that this car did, so not comparable with the winner's if it was lapped.
    #[serde(default, deserialize_with = "optional_number")]
    pub millis: Option<i64>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct FastestLap {
    #[serde(default, deserialize_with = "optional_number")]
    pub rank: Option<u32>,
    #[serde(default, deserialize_with = "optional_number")]
    pub lap: Option<u32>,
    #[serde(rename = "Time")]
    pub time: Option<LapTime>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct LapTime {
    #[serde(default, deserialize_with = "lap_time")]
    pub time: Option<Millis>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Qualifier {
    #[serde(rename = "number", default, deserialize_with = "optional_number")]
    pub number: Option<u32>,
    #[serde(rename = "position", default, deserialize_with = "optional_number")]
    pub position: Option<u32>,
    pub driver: Driver,
    pub constructor: Constructor,
    #[serde(default, deserialize_with = "lap_time")]
    pub q1: Option<Millis>,
    #[serde(default, deserialize_with = "lap_time")]
    pub q2: Option<Millis>,
    #[serde(default, deserialize_with = "lap_time")]
    pub q3: Option<Millis>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct RaceLap {
    #[serde(deserialize_with = "number")]
    pub number: u32,
    #[serde(rename = "Timings")]
    pub timings: Vec<LapTiming>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LapTiming {
    pub driver_id: String,
    #[serde(default, deserialize_with = "lap_time")]
    pub time: Option<Millis>,
    #[serde(default, deserialize_with = "optional_number")]
    pub position: Option<u32>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PitStop {
    pub driver_id: String,
    #[serde(default, deserialize_with = "optional_number")]
    pub lap: Option<u32>,
    /// In the pit lane.
    #[serde(default, deserialize_with = "lap_time")]
    pub duration: Option<Millis>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct StandingsList {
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

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Standing {
    #[serde(default, deserialize_with = "optional_number")]
    pub position: Option<u32>,
    /// Digits, or D disqualified, E excluded, - not classified.
    #[serde(rename = "positionText")]
    pub position_text: Option<String>,
    #[serde(deserialize_with = "number")]
    pub points: f64,
    #[serde(deserialize_with = "number")]
    pub wins: usize,
    #[serde(flatten)]
    pub entrant: Entrant,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, rename_all_fields = "PascalCase")]
pub(super) enum Entrant {
    Driver {
        driver: Driver,
        #[serde(default)]
        constructors: Vec<Constructor>,
    },
    Constructor {
        constructor: Constructor,
    },
}

//! Jolpica's objects. Every number is sent as text, and what is unknown is absent or null.

use std::fmt::Display;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Deserializer, de};

use super::Listed;
use crate::model::millis::Millis;
use crate::model::session_kind::Kind;

/// For `#[serde(deserialize_with)]`.
pub(crate) fn number<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(from: D) -> Result<T, D::Error> {
    String::deserialize(from)?.parse().map_err(de::Error::custom)
}

/// For `#[serde(default, deserialize_with)]`.
pub(crate) fn optional_number<'de, D: Deserializer<'de>, T: FromStr>(from: D) -> Result<Option<T>, D::Error> {
    Ok(Option::<String>::deserialize(from)?.and_then(|text| text.parse().ok()))
}

fn race_name<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or_else(|| "unnamed Grand Prix".into()))
}

fn lap_time<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Millis>, D::Error> {
    Ok(Option::<String>::deserialize(from)?.as_deref().and_then(Millis::parse))
}

/// A round, with whichever of its lists the path asked for.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Race {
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

impl Race {
    /// Only a calendar has the sessions other than the race.
    pub(crate) fn start_of(&self, kind: Kind) -> Option<&Start> {
        match kind {
            Kind::Practice(1) => self.first_practice.as_ref(),
            Kind::Practice(2) => self.second_practice.as_ref(),
            Kind::Practice(3) => self.third_practice.as_ref(),
            Kind::Practice(_) => None,
            Kind::SprintQualifying => self.sprint_qualifying.as_ref(),
            Kind::Sprint => self.sprint.as_ref(),
            Kind::Qualifying => self.qualifying.as_ref(),
            Kind::Race => Some(&self.start),
        }
    }

    /// "2023 Singapore Grand Prix".
    pub(crate) fn title(&self) -> String {
        format!("{} {}", self.year, self.name)
    }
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
pub(crate) struct Start {
    pub date: Date,
    /// `15:00:00Z`.
    time: Option<String>,
}

impl Start {
    /// The start of the day, where the hour is not on record.
    pub(crate) fn earliest(&self) -> Timestamp {
        self.instant().or_else(|| format!("{}T00:00Z", self.date).parse().ok()).unwrap_or_default()
    }

    pub(crate) fn instant(&self) -> Option<Timestamp> {
        format!("{}T{}", self.date, self.time.as_ref()?).parse().ok()
    }
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Circuit {
    #[serde(rename = "circuitId")]
    pub id: String,
    #[serde(rename = "circuitName")]
    pub name: String,
    #[serde(rename = "Location", default)]
    pub location: Location,
}

impl Listed for Circuit {
    const PLACE: [&'static str; 2] = ["CircuitTable", "Circuits"];
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct Location {
    pub locality: Option<String>,
    pub country: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Driver {
    #[serde(rename = "driverId")]
    pub id: String,
    pub given_name: String,
    pub family_name: String,
    pub code: Option<String>,
    #[serde(default, deserialize_with = "optional_number")]
    pub date_of_birth: Option<Date>,
}

impl Driver {
    pub(crate) fn full_name(&self) -> String {
        format!("{} {}", self.given_name, self.family_name)
    }
}

impl Listed for Driver {
    const PLACE: [&'static str; 2] = ["DriverTable", "Drivers"];
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Constructor {
    #[serde(rename = "constructorId")]
    pub id: String,
    pub name: String,
}

impl Listed for Constructor {
    const PLACE: [&'static str; 2] = ["ConstructorTable", "Constructors"];
}

/// One driver's result in a race or a sprint. Drivers who shared a car share a position.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Finish {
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
pub(crate) struct RaceTime {
    /// For the laps that this car did, so not comparable with the winner's if it was lapped.
    #[serde(default, deserialize_with = "optional_number")]
    pub millis: Option<i64>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct FastestLap {
    #[serde(default, deserialize_with = "optional_number")]
    pub rank: Option<u32>,
    #[serde(default, deserialize_with = "optional_number")]
    pub lap: Option<u32>,
    #[serde(rename = "Time")]
    pub time: Option<LapTime>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct LapTime {
    #[serde(default, deserialize_with = "lap_time")]
    pub time: Option<Millis>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Qualifier {
    #[serde(rename = "number", default, deserialize_with = "optional_number")]
    pub number: Option<u32>,
    #[serde(rename = "position", default, deserialize_with = "optional_number")]
    pub position: Option<u32>,
    pub driver: Driver,
    pub constructor: Constructor,
    #[serde(default, deserialize_with = "lap_time")]
    q1: Option<Millis>,
    #[serde(default, deserialize_with = "lap_time")]
    q2: Option<Millis>,
    #[serde(default, deserialize_with = "lap_time")]
    q3: Option<Millis>,
}

impl Qualifier {
    pub(crate) fn times(&self) -> [Option<Millis>; 3] {
        [self.q1, self.q2, self.q3]
    }
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct RaceLap {
    #[serde(deserialize_with = "number")]
    pub number: u32,
    #[serde(rename = "Timings")]
    pub timings: Vec<LapTiming>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct LapTiming {
    pub driver_id: String,
    #[serde(default, deserialize_with = "lap_time")]
    pub time: Option<Millis>,
    #[serde(default, deserialize_with = "optional_number")]
    pub position: Option<u32>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PitStop {
    pub driver_id: String,
    #[serde(default, deserialize_with = "optional_number")]
    pub lap: Option<u32>,
}

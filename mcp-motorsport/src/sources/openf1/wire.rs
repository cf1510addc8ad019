//! OpenF1's rows. Fields come and go between seasons, so all but a row's identity may be absent or null.

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::model::millis::Millis;

/// A row of one of OpenF1's tables.
pub(crate) trait Row: DeserializeOwned + Send + Sync + 'static {
    const ENDPOINT: &'static str;
    /// A row may lack these, but a table in which all do would pass for one in which nothing happened.
    const KEYS: &'static [&'static str] = &[];
}

macro_rules! endpoints {
    ($($row:ty => $endpoint:literal $keys:tt,)*) => {
        $(impl Row for $row {
            const ENDPOINT: &'static str = $endpoint;
            const KEYS: &'static [&'static str] = &$keys;
        })*
    };
}

endpoints! {
    MeetingRow => "meetings" ["meeting_name", "date_start"],
    SessionRow => "sessions" ["session_name", "date_start"],
    DriverRow => "drivers" [],
    LapRow => "laps" ["lap_number", "lap_duration"],
    StintRow => "stints" ["lap_start", "lap_end"],
    PitRow => "pit" ["lap_number"],
    ResultRow => "session_result" ["position"],
    ControlRow => "race_control" ["message"],
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct MeetingRow {
    pub meeting_key: u32,
    pub meeting_name: Option<String>,
    pub location: Option<String>,
    pub circuit_short_name: Option<String>,
    pub country_name: Option<String>,
    pub country_code: Option<String>,
    pub date_start: Option<Timestamp>,
    pub year: Option<u16>,
    pub is_cancelled: Option<bool>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct SessionRow {
    pub session_key: u32,
    pub meeting_key: u32,
    pub session_name: Option<String>,
    pub date_start: Option<Timestamp>,
    /// As scheduled. A delayed session runs past it.
    pub date_end: Option<Timestamp>,
    pub is_cancelled: Option<bool>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct DriverRow {
    pub driver_number: u32,
    pub full_name: Option<String>,
    pub first_name: Option<String>,
    pub last_name: Option<String>,
    pub name_acronym: Option<String>,
    pub team_name: Option<String>,
    /// `3671C6`.
    pub team_colour: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct LapRow {
    pub driver_number: u32,
    pub lap_number: Option<u32>,
    pub date_start: Option<Timestamp>,
    pub lap_duration: Option<f64>,
    pub duration_sector_1: Option<f64>,
    pub duration_sector_2: Option<f64>,
    pub duration_sector_3: Option<f64>,
    pub st_speed: Option<u32>,
    pub i1_speed: Option<u32>,
    pub i2_speed: Option<u32>,
    pub is_pit_out_lap: Option<bool>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct StintRow {
    pub driver_number: u32,
    pub stint_number: Option<u32>,
    pub lap_start: Option<u32>,
    pub lap_end: Option<u32>,
    pub compound: Option<String>,
    pub tyre_age_at_start: Option<u32>,
}

impl StintRow {
    /// In lower case.
    pub(crate) fn known_compound(&self) -> Option<String> {
        self.compound.as_deref().filter(|name| !name.is_empty() && !name.contains("UNKNOWN")).map(str::to_lowercase)
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct PitRow {
    pub driver_number: u32,
    /// The in-lap in a race, but the out-lap in qualifying.
    pub lap_number: Option<u32>,
    /// When the car left the pit lane.
    pub date: Option<Timestamp>,
    pub lane_duration: Option<f64>,
    /// The older name of `lane_duration`.
    pub pit_duration: Option<f64>,
    /// Time stationary, from late 2024.
    pub stop_duration: Option<f64>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct ResultRow {
    pub session_key: Option<u32>,
    pub driver_number: u32,
    pub position: Option<u32>,
    pub number_of_laps: Option<u32>,
    pub dnf: Option<bool>,
    pub dsq: Option<bool>,
    pub points: Option<f64>,
    pub dns: Option<bool>,
    /// A race's total time, a practice's best lap, or qualifying's `[Q1, Q2, Q3]`.
    #[serde(default)]
    pub duration: Value,
    /// Seconds, "+1 LAP", or a list in qualifying.
    #[serde(default)]
    pub gap_to_leader: Value,
    /// `dsq` was set by [`super::race_result::repaired`], not by OpenF1.
    #[serde(skip)]
    pub is_dsq_inferred: bool,
    /// The same for `dnf`.
    #[serde(skip)]
    pub is_dnf_inferred: bool,
    /// Its 0 points could not be true, and were taken out.
    #[serde(skip)]
    pub are_points_lost: bool,
}

impl ResultRow {
    /// In a race, for a car on the winner's lap and behind it.
    pub(crate) fn gap(&self) -> Option<Millis> {
        Millis::from_seconds(self.gap_to_leader.as_f64()?)
    }

    /// Classified, and running at the flag.
    pub(crate) fn is_finisher(&self) -> bool {
        self.position.is_some() && self.dnf != Some(true) && self.dsq != Some(true)
    }

    /// One time for each phase of qualifying, and a single time for any other session.
    pub(crate) fn times(&self) -> Vec<Option<Millis>> {
        let times = self.duration.as_array().map_or(std::slice::from_ref(&self.duration), Vec::as_slice);
        times.iter().map(|time| time.as_f64().and_then(Millis::from_seconds)).collect()
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct ControlRow {
    pub date: Option<Timestamp>,
    /// The leader's lap when the message was issued.
    pub lap_number: Option<u32>,
    pub flag: Option<String>,
    pub scope: Option<String>,
    pub message: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct WeatherRow {
    pub date: Timestamp,
    pub air_temperature: Option<f64>,
    pub track_temperature: Option<f64>,
    /// 1 while it rains, else 0.
    pub rainfall: Option<f64>,
}

impl Row for WeatherRow {
    const ENDPOINT: &'static str = "weather";
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct RadioRow {
    pub driver_number: u32,
    pub date: Option<Timestamp>,
    pub recording_url: String,
}

impl Row for RadioRow {
    const ENDPOINT: &'static str = "team_radio";
}

/// A car's slot.
#[derive(Deserialize)]
pub(crate) struct GridRow {
    pub driver_number: u32,
    pub position: Option<u32>,
}

impl Row for GridRow {
    const ENDPOINT: &'static str = "starting_grid";
}

#[derive(Deserialize)]
pub(crate) struct PositionRow {
    pub driver_number: u32,
    pub date: Timestamp,
    pub position: u32,
}

impl Row for PositionRow {
    const ENDPOINT: &'static str = "position";
}

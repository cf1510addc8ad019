//! Wins, and records that were set in a single race. Those name their race as "1971 Italian Grand Prix".

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;

/// A race that has a result.
#[derive(Debug)]
pub(crate) struct Held {
    /// Counted from the first of 1950.
    pub number: u32,
    pub year: u16,
    pub name: String,
}

impl Held {
    pub(crate) fn title(&self) -> String {
        format!("{} {}", self.year, self.name)
    }
}

#[derive(Debug)]
pub(crate) struct Win {
    pub race: Held,
    pub date: Option<Date>,
    pub driver: String,
    pub born: Option<Date>,
    /// `None` for a driver who took over the car.
    pub grid: Option<u32>,
    pub from_pole: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct CloseFinish {
    pub race: String,
    pub winner: String,
    pub team: String,
    pub second: String,
    pub margin_s: f64,
}

#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Charge {
    pub driver: String,
    pub team: String,
    pub race: String,
    /// Null from the pit lane.
    pub grid: Option<u32>,
    pub position: u32,
    pub places_gained: i32,
}

#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Cause {
    pub cause: String,
    pub cars: u32,
}

#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct QuickStop {
    pub driver: String,
    pub team: String,
    pub race: String,
    pub lap: u32,
    pub pit_lane_s: f64,
}

/// How many of something a race had.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct RaceCount {
    pub race: String,
    pub count: u32,
}

/// How many of something one driver had in one race.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct DriverCount {
    pub driver: String,
    pub race: String,
    pub count: u32,
}

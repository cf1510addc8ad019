//! The tables of OpenF1 that only the story reads.

use jiff::Timestamp;
use serde::Deserialize;

use crate::openf1::Row;

#[derive(Clone, Debug, Deserialize)]
pub(super) struct WeatherRow {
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
pub(super) struct RadioRow {
    pub driver_number: u32,
    pub date: Option<Timestamp>,
    pub recording_url: String,
}

impl Row for RadioRow {
    const ENDPOINT: &'static str = "team_radio";
}

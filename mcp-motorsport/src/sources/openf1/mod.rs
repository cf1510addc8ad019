//! OpenF1: sessions, laps, tyres and car data from 2023.

mod car_data;
mod client;
pub(crate) mod race_result;
mod wire;

pub(crate) use client::{LONGEST_OVERRUN, NAME, OpenF1, Scope, has_no};
pub(crate) use wire::{
    ControlRow, DriverRow, GridRow, LapRow, MeetingRow, PitRow, PositionRow, RadioRow, ResultRow, Row, SessionRow,
    StintRow, WeatherRow,
};

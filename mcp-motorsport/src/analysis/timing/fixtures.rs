//! Made-up sessions for unit tests. The clock starts at the Unix epoch.

use jiff::Timestamp;
use serde_json::Value;

use super::Timing;
use super::build::timing;
use super::model::Tables;
use crate::model::millis::Millis;
use crate::model::session_kind::SessionKind;
use crate::sources::openf1::{ControlRow, LapRow, PitRow, ResultRow, StintRow};

#[derive(Default)]
pub(crate) struct Feed {
    pub laps: Vec<LapRow>,
    pub stints: Vec<StintRow>,
    pub pits: Vec<PitRow>,
    pub results: Vec<ResultRow>,
    pub control: Vec<ControlRow>,
}

impl Feed {
    /// Sectors 1 and 2 take 30 s each, and sector 3 the rest.
    pub(crate) fn car(mut self, driver_number: u32, times: &[f64]) -> Self {
        let mut start = Timestamp::UNIX_EPOCH;
        for (number, &time) in (1..).zip(times) {
            self.laps.push(LapRow {
                driver_number,
                lap_number: Some(number),
                date_start: Some(start),
                lap_duration: Some(time),
                duration_sector_1: Some(30.0),
                duration_sector_2: Some(30.0),
                duration_sector_3: Some(time - 60.0),
                is_pit_out_lap: Some(false),
                ..LapRow::default()
            });
            start = Millis::from_seconds(time).unwrap().after(start).unwrap();
        }
        self
    }

    pub(crate) fn out_laps(mut self, car: u32, numbers: &[u32]) -> Self {
        for lap in self.laps.iter_mut().filter(|lap| lap.driver_number == car) {
            lap.is_pit_out_lap = lap.lap_number.map(|number| numbers.contains(&number));
        }
        self
    }

    pub(crate) fn stints(mut self, driver_number: u32, stints: &[(u32, u32, &str)]) -> Self {
        self.stints.extend((1..).zip(stints).map(|(number, &(first, last, compound))| StintRow {
            driver_number,
            stint_number: Some(number),
            lap_start: Some(first),
            lap_end: Some(last),
            compound: Some(compound.into()),
            tyre_age_at_start: Some(0),
        }));
        self
    }

    pub(crate) fn result(mut self, driver_number: u32, duration: Value) -> Self {
        self.results.push(ResultRow { driver_number, duration, ..ResultRow::default() });
        self
    }

    pub(crate) fn timing(&self, kind: SessionKind) -> Timing {
        let Self { laps, stints, pits, results, control } = self;
        timing(kind, Tables { laps, stints, pits, results, control })
    }
}

pub(crate) fn message(second: i64, text: &str) -> ControlRow {
    ControlRow { date: Timestamp::from_second(second).ok(), message: Some(text.into()), ..ControlRow::default() }
}

pub(crate) fn flag(second: i64, flag: &str) -> ControlRow {
    ControlRow { flag: Some(flag.into()), scope: Some("Track".into()), ..message(second, "") }
}

//! Fetches one lap of OpenF1's `car_data`, which has neither lap numbers nor distance.

use jiff::{SignedDuration, Timestamp};
use mcp_common::Result;
use serde::Deserialize;

use super::{OpenF1, Row, Scope};
use crate::model::car_data::Sample;
use crate::model::millis::Millis;

/// Enough for a sample on each side of the line.
const MARGIN: SignedDuration = SignedDuration::from_secs(2);
const HIGHEST_SPEED_KMH: u16 = 400;
const HIGHEST_GEAR: u16 = 8;

#[derive(Deserialize)]
struct CarDataRow {
    date: Timestamp,
    speed: Option<u16>,
    rpm: Option<u16>,
    n_gear: Option<u16>,
    throttle: Option<u16>,
    brake: Option<u16>,
    drs: Option<u16>,
}

impl Row for CarDataRow {
    const ENDPOINT: &'static str = "car_data";
}

impl CarDataRow {
    fn sample(&self, lap_start: Timestamp) -> Option<Sample> {
        // A pedal reads 104 when its value is unknown.
        let percent = |pedal: Option<u16>| pedal.filter(|&value| value <= 100);
        // A car that is out of contact reads zero throughout.
        let is_silent = self.speed == Some(0) && self.rpm == Some(0);
        Some(Sample {
            seconds: self.date.duration_since(lap_start).as_secs_f64(),
            speed: self.speed.filter(|&speed| speed <= HIGHEST_SPEED_KMH && !is_silent)?,
            rpm: self.rpm,
            gear: self.n_gear.filter(|&gear| gear <= HIGHEST_GEAR),
            throttle: percent(self.throttle),
            braking: percent(self.brake).map(|brake| brake > 0),
            drs_open: self.drs.map(|code| matches!(code, 10 | 12 | 14)),
        })
    }
}

impl OpenF1 {
    /// One car's samples over the lap that began at `start` and took `time`.
    pub(crate) async fn car_data(&self, scope: Scope, car: u32, start: Timestamp, time: Millis) -> Result<Vec<Sample>> {
        let window = start - MARGIN..=start + SignedDuration::from_millis(time.0) + MARGIN;
        let rows = self.window::<CarDataRow>(scope, car, window).await?;
        Ok(rows.iter().filter_map(|row| row.sample(start)).collect())
    }
}

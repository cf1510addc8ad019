//! When it rained, by the circuit's weather station.

use jiff::{SignedDuration, Timestamp};

use super::clock::Clock;
use crate::sources::openf1::WeatherRow;

/// The gauge flickers in light rain, so a shorter break than this does not end a shower.
const SHORTEST_BREAK: SignedDuration = SignedDuration::from_mins(6);

/// Readings run from an hour before a session until after it. Those of a delayed start count.
pub(crate) fn readings<'a>(weather: &'a [WeatherRow], clock: &'a Clock) -> impl Iterator<Item = &'a WeatherRow> {
    weather.iter().filter(|row| (clock.scheduled_start.min(clock.start)..=clock.end).contains(&row.date))
}

/// The first and last wet reading of each.
pub(crate) fn showers(weather: &[WeatherRow], clock: &Clock) -> Vec<(Timestamp, Timestamp)> {
    let wet = readings(weather, clock).filter(|row| row.rainfall.is_some_and(|rain| rain > 0.0));
    let mut wet: Vec<_> = wet.map(|row| row.date).collect();
    wet.sort_unstable();
    let runs = wet.chunk_by(|one, next| next.duration_since(*one) < SHORTEST_BREAK);
    runs.filter_map(|run| Some((*run.first()?, *run.last()?))).collect()
}

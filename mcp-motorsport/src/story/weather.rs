//! Rain and temperatures while a session ran.

use jiff::{SignedDuration, Timestamp};

use super::clock::time_utc;
use super::event::{Event, What};
use super::facts::Facts;
use super::flags::minutes;
use super::rows::WeatherRow;

/// The gauge flickers in light rain, so a shorter break than this does not end a shower.
const SHORTEST_BREAK: SignedDuration = SignedDuration::from_mins(6);
const READING_INTERVAL: SignedDuration = SignedDuration::from_mins(1);

/// Readings run from an hour before a session until after it. Those of a delayed start count.
fn readings(facts: &Facts) -> impl Iterator<Item = &WeatherRow> {
    let clock = &facts.clock;
    facts.weather.iter().filter(|row| (clock.scheduled_start.min(clock.start)..=clock.end).contains(&row.date))
}

fn showers(facts: &Facts) -> Vec<(Timestamp, Timestamp)> {
    let wet = readings(facts).filter(|row| row.rainfall.is_some_and(|rain| rain > 0.0));
    let wet: Vec<_> = wet.map(|row| row.date).collect();
    let runs = wet.chunk_by(|one, next| next.duration_since(*one) < SHORTEST_BREAK);
    runs.filter_map(|run| Some((*run.first()?, *run.last()?))).collect()
}

/// "from lap 54 to lap 69", or outside a race "for 12 minutes".
fn span(facts: &Facts, (first, last): (Timestamp, Timestamp)) -> String {
    let clock = &facts.clock;
    // Without laps, only race control's occasional messages tell the lap.
    let about = if facts.timing.has_laps() { "" } else { "about " };
    match (clock.lap_at(first), clock.lap_at(last)) {
        _ if last < clock.start => "before the start".into(),
        (Some(from), Some(to)) if facts.kind.is_race() && from == to => format!("on {about}lap {from}"),
        (from, Some(to)) if facts.kind.is_race() => format!("from {about}lap {} to lap {to}", from.unwrap_or(1)),
        _ => format!("for {}", minutes(last.duration_since(first) + READING_INTERVAL)),
    }
}

pub(super) fn events(facts: &Facts) -> Vec<Event> {
    let event = |shower: (Timestamp, Timestamp)| {
        let lap = (shower.0 < facts.clock.start && shower.1 >= facts.clock.start).then_some(1);
        let [from, to] = [shower.0, shower.1].map(time_utc);
        let when = if from == to { from } else { format!("{from} to {to}") };
        facts.event(What::Rain, shower.0, lap, format!("Rain {} ({when} UTC)", span(facts, shower)))
    };
    showers(facts).into_iter().map(event).collect()
}

/// `None` without readings, which is not the same as dry.
pub(super) fn sentence(facts: &Facts) -> Option<String> {
    readings(facts).find(|row| row.rainfall.is_some())?;
    let spans: Vec<_> = showers(facts).into_iter().map(|shower| span(facts, shower)).collect();
    let rain = if spans.is_empty() { "No rain".into() } else { format!("Rain {}", spans.join(", then ")) };
    let range = |name, value: fn(&WeatherRow) -> Option<f64>| {
        // A sensor that drops out reads zero.
        let values = || readings(facts).filter_map(value).filter(|degrees| *degrees > 0.0).map(f64::round);
        let (low, high) = (values().reduce(f64::min)?, values().reduce(f64::max)?);
        Some(if high > low { format!("; {name} {low}–{high} °C") } else { format!("; {name} {low} °C") })
    };
    let (air, track) = (range("air", |row| row.air_temperature), range("track", |row| row.track_temperature));
    Some(format!("{rain}{}{}.", air.unwrap_or_default(), track.unwrap_or_default()))
}

//! Rain and temperatures while a session ran.

use jiff::{SignedDuration, Timestamp};
use mcp_common::text;

use super::event::{Event, What, Within};
use super::facts::Facts;
use super::flags::minutes;
use crate::analysis::timing::clock::time_utc;
use crate::analysis::timing::{Car, rain};
use crate::sources::openf1::WeatherRow;

const MOST_NAMED: usize = 3;
const READING_INTERVAL: SignedDuration = SignedDuration::from_mins(1);

fn readings(facts: &Facts) -> impl Iterator<Item = &WeatherRow> {
    rain::readings(&facts.weather, &facts.clock)
}

fn showers(facts: &Facts) -> Vec<(Timestamp, Timestamp)> {
    rain::showers(&facts.weather, &facts.clock)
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

/// The first lap on wet-weather tyres and who ran them, if the station had not yet seen rain. It stands at one point of the lap.
fn early_wet_tyres(facts: &Facts) -> Option<(u32, String)> {
    let first_wet = |car: &Car| car.stints.iter().find(|stint| stint.is_wet()).map(|stint| *stint.laps.start());
    let cars = || facts.timing.cars().filter(|_| facts.kind.is_race());
    let lap = cars().filter_map(|(_, car)| first_wet(car)).min()?;
    let names: Vec<_> = cars().filter(|(_, car)| first_wet(car) == Some(lap)).map(|(car, _)| facts.name(car)).collect();
    let who = if names.len() > MOST_NAMED { text::count(names.len(), "car") } else { text::list(names) };
    let is_seen = showers(facts).first().is_some_and(|&(first, _)| facts.clock.lap_at(first) <= Some(lap));
    (!is_seen).then_some((lap, who))
}

pub(super) fn events(facts: &Facts) -> Vec<Event> {
    let tyres = early_wet_tyres(facts)
        .map(|(lap, who)| Event::on_lap(What::Rain, Some(lap), Within::Opening, format!("{who} on wet-weather tyres")));
    let source = if tyres.is_some() { " at the weather station" } else { "" };
    let event = |shower: (Timestamp, Timestamp)| {
        let lap = (shower.0 < facts.clock.start && shower.1 >= facts.clock.start).then_some(1);
        let [from, to] = [shower.0, shower.1].map(time_utc);
        let when = if from == to { from } else { format!("{from} to {to}") };
        facts.event(What::Rain, shower.0, lap, format!("Rain{source} {} ({when} UTC)", span(facts, shower)))
    };
    tyres.into_iter().chain(showers(facts).into_iter().map(event)).collect()
}

/// `None` if it was dry, or there are no readings.
pub(super) fn rain(facts: &Facts) -> Option<String> {
    readings(facts).find(|row| row.rainfall.is_some())?;
    let spans: Vec<_> = showers(facts).into_iter().map(|shower| span(facts, shower)).collect();
    match (early_wet_tyres(facts), spans.join(", then ")) {
        (None, spans) => (!spans.is_empty()).then(|| format!("Rain {spans}.")),
        (Some((lap, who)), spans) if spans.is_empty() => {
            Some(format!("{who} ran wet-weather tyres from lap {lap}, though the weather station shows no rain."))
        }
        (Some((lap, who)), spans) => {
            Some(format!("{who} ran wet-weather tyres from lap {lap}, and the weather station shows rain {spans}."))
        }
    }
}

/// "No rain, air 29–30 °C, track 35–37 °C." `None` without readings, which is not the same as dry.
pub(super) fn climate(facts: &Facts) -> Option<String> {
    readings(facts).find(|row| row.rainfall.is_some())?;
    let dry = rain(facts).is_none().then(|| "no rain".to_owned());
    let range = |name, value: fn(&WeatherRow) -> Option<f64>| {
        // A sensor that drops out reads zero.
        let values = || readings(facts).filter_map(value).filter(|degrees| *degrees > 0.0).map(f64::round);
        let (low, high) = (values().reduce(f64::min)?, values().reduce(f64::max)?);
        Some(if high > low { format!("{name} {low}–{high} °C") } else { format!("{name} {low} °C") })
    };
    let (air, track) = (range("air", |row| row.air_temperature), range("track", |row| row.track_temperature));
    let told = [dry, air, track].into_iter().flatten().collect::<Vec<_>>().join(", ");
    (!told.is_empty()).then(|| format!("{}.", text::capitalised(&told)))
}

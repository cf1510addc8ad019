//! The answer of `get_schedule`.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use mcp_common::{Answer, Table, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::season::{Season, Slot, Weekend};
use crate::model::session_kind::SessionKind;

#[derive(Serialize, JsonSchema)]
pub(super) struct Schedule {
    timezone: String,
    /// Of the weekend asked for, or else the next.
    sessions: Table<SessionRow>,
    rounds: Table<RoundRow>,
    cancelled: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct SessionRow {
    session: String,
    start: String,
}

#[derive(Serialize, JsonSchema)]
struct RoundRow {
    round: Option<u32>,
    grand_prix: String,
    circuit: String,
    country: String,
    race: Option<String>,
    qualifying: Option<String>,
    sprint: Option<String>,
}

/// "Sun 2026-03-08 05:00".
fn when(slot: &Slot, zone: &TimeZone) -> String {
    match slot.start {
        Some(start) => zone.to_datetime(start).strftime("%a %Y-%m-%d %H:%M").to_string(),
        None => slot.date.strftime("%a %Y-%m-%d").to_string(),
    }
}

pub(super) fn answer(season: &Season, zone: &TimeZone, now: Timestamp) -> Answer<Schedule> {
    let timezone = zone.iana_name().unwrap_or("UTC").to_owned();
    let at =
        |slot: &Slot| format!("{}{}", when(slot, zone), slot.start.map(|_| format!(" {timezone}")).unwrap_or_default());
    let next = season.rounds.iter().chain(&season.following).find(|weekend| weekend.next_slot(now).is_some());
    let (summary, shown, cancelled) = match &season.chosen {
        Some(weekend) => (format!("The {}.", describe(weekend, now, at)), std::slice::from_ref(weekend), &[][..]),
        None => (overview(season, next, now, at), &season.rounds[..], &season.cancelled[..]),
    };
    let row = |weekend: &Weekend| {
        let [race, qualifying, sprint] = [SessionKind::Race, SessionKind::Qualifying, SessionKind::Sprint]
            .map(|kind| weekend.slot(kind).map(|slot| when(slot, zone)));
        let Weekend { round, name, circuit, country, .. } = weekend.clone();
        RoundRow { round, grand_prix: name.replace("Grand Prix", "GP"), circuit, country, race, qualifying, sprint }
    };
    let slots = season.chosen.as_ref().or(next).into_iter().flat_map(|weekend| &weekend.slots);
    let data = Schedule {
        sessions: slots.map(|slot| SessionRow { session: slot.kind.to_string(), start: when(slot, zone) }).collect(),
        rounds: shown.iter().map(row).collect(),
        cancelled: cancelled.iter().map(|weekend| weekend.name.clone()).collect(),
        timezone,
    };
    let untimed = shown.iter().flat_map(|weekend| &weekend.slots).any(|slot| slot.start.is_none());
    Answer::new(summary, data)
        .notes(season.notes.clone())
        .notes(untimed.then(|| "A date with no time is the day at the circuit: the hour is not on record.".to_owned()))
}

/// "2026 Monaco Grand Prix (round 6, Circuit de Monaco): qualifying is on ..., and the race is on ...".
fn describe(weekend: &Weekend, now: Timestamp, at: impl Fn(&Slot) -> String) -> String {
    let round = weekend.round.map(|round| format!("round {round}, ")).unwrap_or_default();
    let first = weekend.next_slot(now).filter(|slot| slot.kind != SessionKind::Race);
    let times = first
        .into_iter()
        .chain(weekend.slot(SessionKind::Race))
        .map(|slot| format!("{} {} {}", slot.kind, if slot.is_ahead(now) { "is on" } else { "was on" }, at(slot)));
    let times = times.collect::<Vec<_>>().join("; ");
    let colon = if times.is_empty() { "" } else { ": " };
    format!("{} {} ({round}{}){colon}{times}", weekend.year, weekend.name, weekend.circuit)
}

fn overview(season: &Season, next: Option<&Weekend>, now: Timestamp, at: impl Fn(&Slot) -> String) -> String {
    let mut sentences = Vec::from_iter(next.map(|weekend| format!("Next is the {}.", describe(weekend, now, &at))));
    let sprints = season.rounds.iter().filter(|weekend| weekend.slot(SessionKind::Sprint).is_some());
    let sprints: Vec<_> = sprints.map(|weekend| weekend.name.trim_end_matches(" Grand Prix")).collect();
    let sprints = match sprints.len() {
        0 => String::new(),
        count => format!(", {count} with a sprint ({})", text::list(sprints)),
    };
    let (year, rounds) = (season.year, text::count(season.rounds.len(), "round"));
    sentences.push(match season.rounds.iter().filter(|weekend| weekend.next_slot(now).is_some()).count() {
        0 => format!("The {year} season is over: it had {rounds}{sprints}."),
        left => format!("{year} has {rounds}{sprints}; {left} still to be raced."),
    });
    if let Some(last) = season.rounds.last().filter(|_| next.is_none()) {
        sentences.push(format!("The last was the {}.", describe(last, now, at)));
    }
    if !season.cancelled.is_empty() {
        sentences.push(format!("Cancelled: {}.", text::list(season.cancelled.iter().map(|weekend| &weekend.name))));
    }
    sentences.join(" ")
}

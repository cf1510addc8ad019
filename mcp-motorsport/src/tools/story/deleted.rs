//! The laps that stayed deleted.

use jiff::Timestamp;

use super::event::{Event, What, Within};
use super::facts::Facts;
use crate::analysis::timing::deletions::ruling;
use crate::model::millis::Millis;

pub(super) struct Deletion {
    pub car: u32,
    pub lap: Option<u32>,
    pub time: Option<Millis>,
    at: Option<Timestamp>,
    reason: Option<String>,
}

/// Each lap once. They come from the messages, so they need no laps on record.
pub(super) fn deletions(facts: &Facts) -> Vec<Deletion> {
    let is_race = facts.kind.is_race();
    let mut deleted: Vec<Deletion> = Vec::new();
    for (at, message, row) in facts.messages() {
        // Other series' messages stray into the feed.
        let Some(ruling) = ruling(row).filter(|ruling| facts.field.is_empty() || facts.field.has(ruling.car)) else {
            continue;
        };
        let lap = ruling.lap_in(&facts.timing.car(ruling.car).laps, is_race).or(ruling.named_lap.filter(|_| is_race));
        let same = |old: &Deletion| match old.lap.zip(lap) {
            Some((old, new)) => old == new,
            None => old.time.is_some() && old.time == ruling.time,
        };
        deleted.retain(|old| old.car != ruling.car || !same(old));
        if ruling.deleted {
            deleted.push(Deletion { car: ruling.car, lap, time: ruling.time, at: Some(at), reason: reason(message) });
        }
    }
    // The result of qualifying knows of deletions whose message was lost.
    for car in facts.results().iter().map(|row| row.driver_number) {
        for lap in facts.timing.car(car).laps.iter().filter(|lap| lap.deleted) {
            if !deleted.iter().any(|known| known.car == car && known.lap == Some(lap.number)) {
                let reason = Some("inferred: it beats the official time".into());
                deleted.push(Deletion { car, lap: Some(lap.number), time: lap.time, at: lap.start, reason });
            }
        }
    }
    deleted
}

fn reason(message: &str) -> Option<String> {
    let (_, reason) = message.split_once(" - ")?;
    Some(reason.split(" (").next()?.split(" LAP ").next()?.to_lowercase())
}

impl Deletion {
    /// "Albon's 1:33.147".
    pub(super) fn label(&self, facts: &Facts) -> String {
        let what = self.time.map_or_else(|| "untimed lap".into(), |time| time.to_string());
        format!("{}'s {what}", facts.name(self.car))
    }

    /// In a race it is told on the lap itself, not on the later one when it was struck out.
    pub(super) fn event(&self, facts: &Facts) -> Event {
        let number = self.lap.filter(|_| !facts.kind.is_race()).map(|lap| format!(" (lap {lap})")).unwrap_or_default();
        let why = self.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
        let text = format!("{}{number} deleted{why}", self.label(facts));
        let mut event = match self.at {
            Some(at) if !facts.kind.is_race() || self.lap.is_none() => facts.event(What::DeletedLap, at, None, text),
            _ => Event::on_lap(What::DeletedLap, self.lap.filter(|_| facts.kind.is_race()), Within::End, text),
        };
        event.phase = self.lap.and_then(|lap| facts.timing.car(self.car).lap(lap)?.phase).or(event.phase);
        event.about([self.car])
    }
}

//! Laps that race control struck out.

use std::sync::LazyLock;

use jiff::Timestamp;
use regex::{Captures, Regex};

use super::Lap;
use crate::model::millis::Millis;
use crate::sources::openf1::ControlRow;

static RULING: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(concat!(
        r"^CAR (?<car>[0-9]+) \(\w+\) (?:(?:LAP )?TIME (?<minutes>[0-9]{1,2}):(?<seconds>[0-9]{2}\.[0-9]{3})|LAP) ",
        r"(?:WILL BE )?(?<verdict>DELETED|REINSTATED)",
        r"(?:.* LAP (?<lap>[0-9]+)(?: [0-9]{1,2}:(?<clock_minute>[0-9]{2}):(?<clock_second>[0-9]{2}))?)?",
    ))
    .ok()
});

pub(crate) struct Ruling {
    pub car: u32,
    pub deleted: bool,
    pub time: Option<Millis>,
    /// Right in a race, but can be one out in other sessions.
    pub named_lap: Option<u32>,
    offence_at: Option<Timestamp>,
}

/// Deletions and reinstatements, in the order they were made.
pub(super) fn rulings(control: &[ControlRow]) -> Vec<Ruling> {
    let mut rows: Vec<_> = control.iter().collect();
    rows.sort_by_key(|row| row.date);
    rows.into_iter().filter_map(ruling).collect()
}

/// Each car's lap times that stayed deleted.
pub(crate) fn deleted_times(control: &[ControlRow]) -> Vec<(u32, Millis)> {
    let mut deleted = Vec::new();
    for ruling in rulings(control) {
        let Some(time) = ruling.time else { continue };
        deleted.retain(|lap| *lap != (ruling.car, time));
        deleted.extend(ruling.deleted.then_some((ruling.car, time)));
    }
    deleted
}

pub(crate) fn ruling(row: &ControlRow) -> Option<Ruling> {
    let found = RULING.as_ref()?.captures(row.message.as_deref()?)?;
    let time = seconds(&found, "minutes", "seconds").and_then(Millis::from_seconds);
    Some(Ruling {
        car: found["car"].parse().ok()?,
        deleted: &found["verdict"] == "DELETED",
        time,
        named_lap: found.name("lap").and_then(|lap| lap.as_str().parse().ok()),
        offence_at: row.date.and_then(|issued| offence_at(&found, issued)),
    })
}

fn seconds(found: &Captures, minutes: &str, seconds: &str) -> Option<f64> {
    let number = |name| found.name(name)?.as_str().parse::<f64>().ok();
    Some(number(minutes)? * 60.0 + number(seconds)?)
}

/// The message gives local time. Every circuit is whole hours from UTC, so the minutes and seconds place it.
fn offence_at(found: &Captures, issued: Timestamp) -> Option<Timestamp> {
    let past_the_hour = Millis::from_seconds(seconds(found, "clock_minute", "clock_second")?)?;
    Millis(-(issued.as_millisecond() - past_the_hour.0).rem_euclid(3_600_000)).after(issued)
}

pub(super) fn mark(laps: &mut [Lap], car: u32, rulings: &[Ruling], is_race: bool) {
    for ruling in rulings.iter().filter(|ruling| ruling.car == car) {
        if let Some(number) = ruling.lap_in(laps, is_race)
            && let Some(lap) = laps.iter_mut().find(|lap| lap.number == number)
        {
            lap.deleted = ruling.deleted;
        }
    }
}

impl Ruling {
    pub(crate) fn lap_in(&self, laps: &[Lap], is_race: bool) -> Option<u32> {
        // A driver can set the same time twice in a race, and then the named lap decides.
        let same_time = laps.iter().filter(|lap| self.time.is_some() && lap.time == self.time);
        if let Some(lap) = same_time.min_by_key(|lap| self.named_lap.map(|named| named.abs_diff(lap.number))) {
            return Some(lap.number);
        }
        let by_clock = self
            .offence_at
            .filter(|_| !is_race)
            .and_then(|offence| laps.iter().rfind(|lap| lap.start.is_some_and(|start| start <= offence)));
        let lap = by_clock.or_else(|| laps.iter().find(|lap| Some(lap.number) == self.named_lap))?;
        (self.time.is_none() || lap.time.is_none()).then_some(lap.number)
    }
}

#[cfg(test)]
mod tests {
    use crate::analysis::timing::fixtures::{Feed, message};
    use crate::model::session_kind::SessionKind;

    fn deleted(kind: SessionKind, messages: &[&str]) -> Vec<u32> {
        let mut feed = Feed::default().car(7, &[90.0, 91.5, 92.0, 91.5]);
        feed.control = (400..).zip(messages).map(|(at, text)| message(at, text)).collect();
        feed.timing(kind).car(7).laps.iter().filter(|lap| lap.deleted).map(|lap| lap.number).collect()
    }

    #[test]
    fn the_time_outranks_the_named_lap() {
        let text = "CAR 7 (AAA) TIME 1:32.000 DELETED - TRACK LIMITS AT TURN 2 LAP 4 15:04:00";
        assert_eq!(deleted(SessionKind::Qualifying, &[text]), [3]);
    }

    #[test]
    fn of_two_equal_times_only_the_named_one_goes() {
        let text = "CAR 7 (AAA) TIME 1:31.500 DELETED - TRACK LIMITS AT TURN 2 LAP 4 15:05:00";
        assert_eq!(deleted(SessionKind::Race, &[text]), [4]);
    }

    #[test]
    fn a_lap_with_no_time_is_found_by_number_in_a_race_and_by_the_clock_otherwise() {
        let text = "CAR 7 (AAA) LAP DELETED - TRACK LIMITS AT TURN 2 LAP 3 15:02:00 (PIT)";
        assert_eq!(deleted(SessionKind::Race, &[text]), [3]);
        assert_eq!(deleted(SessionKind::Practice(1), &[text]), [2]);
    }

    #[test]
    fn a_reinstated_lap_counts_again() {
        let texts = ["CAR 7 (AAA) TIME 1:30.000 DELETED - TRACK LIMITS", "CAR 7 (AAA) LAP TIME 1:30.000 REINSTATED"];
        assert_eq!(deleted(SessionKind::Qualifying, &texts[..1]), [1]);
        assert_eq!(deleted(SessionKind::Qualifying, &texts), [0; 0]);
    }

    #[test]
    fn another_car_or_another_time_deletes_nothing() {
        let texts = ["CAR 77 (BBB) TIME 1:30.000 DELETED", "CAR 7 (AAA) TIME 1:45.000 DELETED - TURN 1 LAP 2"];
        assert_eq!(deleted(SessionKind::Race, &texts), [0; 0]);
    }
}

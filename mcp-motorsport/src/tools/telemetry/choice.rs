//! Which lap is meant, and when it was driven.

use jiff::Timestamp;
use mcp_common::{Error, Result};

use crate::analysis::sessions::{Driver, ResolvedSession};
use crate::analysis::timing::{Car, Lap, Part, lap_list};
use crate::model::millis::Millis;

/// A longer lap was spent mostly standing, in the garage or under a red flag.
const LONGEST_LAP: Millis = Millis(300_000);

pub(super) struct ChosenLap<'a> {
    pub driver: &'a Driver,
    pub car: &'a Car,
    pub lap: &'a Lap,
    pub start: Timestamp,
    pub time: Millis,
    /// Whether it was picked as the best, not by number.
    pub is_best: bool,
}

impl ChosenLap<'_> {
    /// "Verstappen's lap 23".
    pub(super) fn label(&self) -> String {
        format!("{}'s lap {}", self.driver.surname, self.lap.number)
    }

    /// The time from the start of the lap to the end of sectors 1 and 2.
    pub(super) fn splits(&self) -> [Option<Millis>; 2] {
        let [first, second, third] = self.lap.sectors;
        let second_line = first.zip(second).map(|(first, second)| first + second);
        [first, second_line.or(third.map(|third| self.time - third))]
            .map(|split| split.filter(|&split| Millis(0) < split && split < self.time))
    }
}

/// Lap `number`, or without one the best lap.
pub(super) fn choose<'a>(
    found: &mut ResolvedSession,
    driver: &'a Driver,
    car: &'a Car,
    number: Option<u32>,
) -> Result<ChosenLap<'a>> {
    let (name, title) = (&driver.surname, found.title());
    let lap = match number {
        Some(number) => car.lap(number).ok_or_else(|| {
            let known = lap_list(car.laps.iter().map(|lap| lap.number)).unwrap_or_else(|| "no laps".into());
            Error::caller(format!("OpenF1 has no lap {number} for {name} in the {title}. It has {known}."))
        })?,
        None => best(found, name, car)?,
    };
    let unusable =
        |why: &str| Error::caller(format!("{name}'s lap {} of the {title} {why}. Ask for another lap.", lap.number));
    let untimed = if lap.unfinished {
        "has no lap time in OpenF1, and may never have been finished"
    } else {
        "has no lap time in OpenF1"
    };
    let time = lap.time.ok_or_else(|| unusable(untimed))?;
    if time > LONGEST_LAP {
        return Err(unusable(&format!("took {time}, most of it standing still")));
    }
    let by_next_lap = || Millis(-time.0).after(car.lap(lap.number.checked_add(1)?)?.start?);
    let start = lap.start.or_else(by_next_lap);
    let start = start.ok_or_else(|| unusable("has no start time in OpenF1, so its car data cannot be found"))?;
    let is_best = car.best_of(found.phase).is_some_and(|best| best.time == time);
    Ok(ChosenLap { driver, car, lap, start, time, is_best: number.is_none() && is_best })
}

fn best<'a>(found: &mut ResolvedSession, name: &str, car: &'a Car) -> Result<&'a Lap> {
    let title = found.title();
    if let Some(phase) = found.phase {
        let phase_name = found.session.kind.phase_name(phase).unwrap_or_default();
        return car.official_lap(phase).and_then(|timed| timed.lap).ok_or_else(|| {
            Error::caller(format!("OpenF1 has no timed lap for {name} in {phase_name} of the {title}."))
        });
    }
    let none = || Error::caller(format!("OpenF1 has no timed flying lap for {name} in the {title}."));
    let best = car.best_lap().ok_or_else(none)?;
    if let Some(lap) = best.lap {
        return Ok(lap);
    }
    found
        .notes
        .push(format!("{name}'s best, {}, is not among OpenF1's laps, so the best that is stands in.", best.time));
    car.best(Part::Lap).and_then(|timed| timed.lap).ok_or_else(none)
}

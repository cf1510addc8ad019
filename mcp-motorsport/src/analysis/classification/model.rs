//! A session's classification, the same whichever source it came from.

use std::collections::BTreeMap;

use mcp_common::{Error, Result, text};

use super::elimination::Exit;
use crate::analysis::sessions;
use crate::model::millis::Millis;
use crate::model::names::{self, Fit};
use crate::model::race::{BestLap, Outcome};
use crate::model::session_kind::SessionKind;

/// One driver in one car. A driver who changed cars has two, and a shared car has one for each driver.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entry {
    /// `None` unless classified.
    pub position: Option<u32>,
    pub name: String,
    pub surname: String,
    pub code: Option<String>,
    pub number: Option<u32>,
    pub team: Option<String>,
    /// 0 is off the grid.
    pub grid: Option<u32>,
    /// Not always from first on the grid.
    pub took_pole: bool,
    pub laps: Option<u32>,
    pub outcome: Outcome,
    pub cause: Option<String>,
    pub points: Option<f64>,
    /// A race's total time, practice's best lap, or one time for each phase of qualifying.
    pub times: Vec<Option<Millis>>,
    pub best_lap: Option<BestLap>,
}

impl Entry {
    pub(crate) fn time(&self, phase: usize) -> Option<Millis> {
        *self.times.get(phase)?
    }

    /// The last phase with a time, and that time.
    pub(crate) fn last_time(&self) -> Option<(usize, Millis)> {
        self.times.iter().enumerate().rev().find_map(|(phase, time)| Some((phase, (*time)?)))
    }

    pub(crate) fn shares_car_with(&self, other: &Self) -> bool {
        self.name != other.name
            && self.number.is_some()
            && (self.number, self.position) == (other.number, other.position)
    }

    fn names(&self) -> Vec<&str> {
        let own = [self.name.as_str(), self.surname.as_str()].into_iter().chain(self.code.as_deref());
        own.chain(sessions::nicknames(&self.surname).iter().copied()).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gap {
    Time(Millis),
    Laps(u32),
}

#[derive(Debug)]
pub(crate) struct Classification {
    /// "2023 Singapore Grand Prix".
    pub event: String,
    pub year: u16,
    pub round: Option<u32>,
    pub kind: SessionKind,
    /// In order, the classified first.
    pub entries: Vec<Entry>,
    /// Those who were entered but have no row.
    pub absent: Vec<String>,
    /// Lap times that race control struck out, by car.
    pub deleted: Vec<(u32, Millis)>,
}

impl Classification {
    pub(crate) fn title(&self) -> String {
        if self.kind == SessionKind::Race { self.event.clone() } else { format!("{} {}", self.event, self.kind) }
    }

    pub(crate) fn absence(&self) -> Option<String> {
        let names = text::list(&self.absent);
        (!names.is_empty())
            .then(|| format!("Entered, but not in this result, and the source gives no reason: {names}."))
    }

    pub(crate) fn placed(&self, position: u32) -> Vec<&Entry> {
        self.entries.iter().filter(|entry| entry.position == Some(position)).collect()
    }

    /// To the winner of a race. A lapped car's time is for fewer laps, so it gives no gap.
    pub(crate) fn race_gap(&self, entry: &Entry) -> Option<Gap> {
        let winner = *self.placed(1).first()?;
        entry.position.filter(|position| *position > 1)?;
        match winner.laps?.checked_sub(entry.laps?)? {
            0 if entry.outcome == Outcome::Finished => {
                Some(entry.time(0)? - winner.time(0)?).filter(|gap| gap.0 >= 0).map(Gap::Time)
            }
            0 => None,
            laps => Some(Gap::Laps(laps)),
        }
    }

    /// The first six rounds of 2005 added two laps together.
    pub(crate) fn is_aggregate(&self) -> bool {
        self.year == 2005 && self.kind == SessionKind::Qualifying && self.round.is_some_and(|round| round <= 6)
    }

    /// The time that placed a driver in qualifying or practice, with its phase.
    pub(crate) fn deciding_time(&self, entry: &Entry) -> Option<(usize, Millis)> {
        if self.is_aggregate() { Some((0, entry.time(0)? + entry.time(1)?)) } else { entry.last_time() }
    }

    /// To the best-placed driver whom the same phase placed, or to the quickest of a phase that others got through.
    /// A driver who got through and then set no time was placed by no lap, and has none.
    pub(crate) fn lap_gap(&self, entry: &Entry) -> Option<Millis> {
        if matches!(self.exit(entry), Some(Exit::NoTime { .. })) {
            return None;
        }
        let (phase, time) = self.deciding_time(entry)?;
        let best = match self.deciding_time(self.entries.first()?) {
            Some((last, best)) if last == phase => best,
            _ => self.quickest_in(phase)?.1,
        };
        Some(time - best)
    }

    pub(crate) fn quickest_in(&self, phase: usize) -> Option<(&Entry, Millis)> {
        let counted = self.entries.iter().filter(|entry| entry.outcome != Outcome::Disqualified);
        counted.filter_map(|entry| Some((entry, entry.time(phase)?))).min_by_key(|(_, time)| *time)
    }

    /// The one that the source ranks first or, where most cars have a best lap, the quickest.
    pub(crate) fn fastest_lap(&self) -> Option<(&Entry, BestLap)> {
        let laps: Vec<_> = self.entries.iter().filter_map(|entry| Some((entry, entry.best_lap?))).collect();
        let counted = laps.iter().filter(|(entry, _)| entry.outcome != Outcome::Disqualified);
        let quickest = counted.min_by_key(|(_, lap)| lap.time).filter(|_| laps.len() * 2 > self.entries.len());
        laps.iter().find(|(_, lap)| lap.is_fastest).or(quickest).copied()
    }
}

/// A note on each position that a source gives to more than one car. `cars` has one name for each car.
pub(crate) fn shared_places(cars: impl Iterator<Item = (u32, String)>) -> Option<String> {
    let mut places: BTreeMap<u32, Vec<String>> = BTreeMap::new();
    for (position, name) in cars {
        places.entry(position).or_default().push(name);
    }
    let shared = places.iter().filter(|(_, names)| names.len() > 1);
    let shared: Vec<_> = shared.map(|(position, names)| format!("P{position} to {}", text::list(names))).collect();
    (!shared.is_empty()).then(|| {
        format!("The source gives the same position twice, so the order there is in doubt: {}.", shared.join("; "))
    })
}

/// The entries of the driver with this name or code, of the car with this number, or of this team.
pub(crate) fn entries_of<'a>(
    entries: &'a [Entry],
    asked: &str,
    title: &str,
    notes: &mut Vec<String>,
) -> Result<Vec<&'a Entry>> {
    let list = |entries: Vec<&Entry>| entries.iter().map(|entry| entry.name.as_str()).collect::<Vec<_>>().join(", ");
    let absent = || {
        Error::caller(format!(
            "{asked:?} is not in the result of the {title}. It has: {}.",
            list(entries.iter().collect())
        ))
    };
    if let Ok(number) = names::words(asked).concat().parse::<u32>() {
        let car: Vec<_> = entries.iter().filter(|entry| entry.number == Some(number)).collect();
        return if car.is_empty() { Err(absent()) } else { Ok(car) };
    }
    let team = names::best_fits(asked, entries, |entry| entry.team.as_deref().into_iter().collect());
    let driver = names::best_fits(asked, entries, Entry::names);
    let driver = driver.filter(|(fit, _)| team.as_ref().is_none_or(|(team_fit, _)| fit <= team_fit));
    let Some((fit, found)) = driver else { return team.map(|(_, cars)| cars).ok_or_else(absent) };
    if found.iter().any(|entry| entry.name != found[0].name) {
        return Err(Error::caller(format!(
            "{asked:?} fits several drivers in the {title}: {}. Name one.",
            list(found)
        )));
    }
    if fit == Fit::Misspelt {
        notes.push(format!("{asked:?} was read as {}.", found[0].name));
    }
    Ok(found)
}

//! A round of the championship and its results, the same whichever source has them.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::millis::Millis;
use super::places;
use super::session_kind::SessionKind;

pub(crate) fn year_of(now: Timestamp) -> u16 {
    TimeZone::UTC.to_datetime(now).year().unsigned_abs()
}

/// A round, with whichever of its results were asked for.
#[derive(Clone, Debug)]
pub(crate) struct Race {
    pub year: u16,
    pub round: u32,
    pub name: String,
    pub start: Start,
    pub circuit: Circuit,
    /// Only a calendar has them.
    pub other_sessions: Vec<(SessionKind, Start)>,
    pub results: Vec<Finish>,
    pub sprint_results: Vec<Finish>,
    pub qualifying_results: Vec<Qualifier>,
}

impl Race {
    pub(crate) fn start_of(&self, kind: SessionKind) -> Option<&Start> {
        if kind == SessionKind::Race {
            return Some(&self.start);
        }
        self.other_sessions.iter().find(|(each, _)| *each == kind).map(|(_, start)| start)
    }

    pub(crate) fn has_sprint(&self) -> bool {
        self.start_of(SessionKind::Sprint).is_some()
    }

    /// Any kind but a sprint or qualifying is the race.
    pub(crate) fn has_result(&self, kind: SessionKind) -> bool {
        match kind {
            SessionKind::Sprint => !self.sprint_results.is_empty(),
            SessionKind::Qualifying => !self.qualifying_results.is_empty(),
            _ => !self.results.is_empty(),
        }
    }

    /// Whether two sources mean the same weekend. They can number its round differently.
    pub(crate) fn is_weekend_of(&self, moment: Timestamp) -> bool {
        self.start.earliest().duration_since(moment).abs() < SignedDuration::from_hours(84)
    }

    /// "2023 Singapore Grand Prix".
    pub(crate) fn title(&self) -> String {
        format!("{} {}", self.year, self.name)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Start {
    pub date: Date,
    /// Older calendars have only the day.
    pub instant: Option<Timestamp>,
}

impl Start {
    /// When it is surely over: some hours after the start or, where the hour is not on record, the next day.
    pub(crate) fn end(&self) -> Timestamp {
        let length = SignedDuration::from_hours(if self.instant.is_some() { 3 } else { 24 });
        self.earliest().checked_add(length).unwrap_or(Timestamp::MAX)
    }

    /// The start of the day, where the hour is not on record.
    pub(crate) fn earliest(&self) -> Timestamp {
        self.instant.or_else(|| TimeZone::UTC.to_timestamp(self.date.into()).ok()).unwrap_or_default()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Circuit {
    pub id: String,
    pub name: String,
    pub locality: Option<String>,
    pub country: Option<String>,
    /// Its official name, and earlier ones.
    pub other_names: Vec<String>,
}

impl Circuit {
    /// The most exact that is on record.
    pub(crate) fn place(&self) -> &str {
        self.locality.as_ref().or(self.country.as_ref()).unwrap_or(&self.id)
    }

    pub(crate) fn country_names(&self) -> Vec<&str> {
        let Some(country) = self.country.as_deref() else { return Vec::new() };
        [&[country], places::country_names(country)].concat()
    }

    /// What its source calls the circuit itself.
    pub(crate) fn own_names(&self) -> impl Iterator<Item = &str> {
        [&self.name, &self.id].into_iter().chain(&self.other_names).map(String::as_str)
    }

    /// Every name that finds it, its city's and its country's included.
    pub(crate) fn names(&self) -> Vec<&str> {
        let own = self.own_names().chain(self.locality.as_deref());
        own.chain(places::circuit_names(&self.id).iter().copied()).chain(self.country_names()).collect()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Driver {
    /// Jolpica's own or, from the database, the full name.
    pub id: String,
    pub given_name: String,
    pub family_name: String,
    pub code: Option<String>,
    pub date_of_birth: Option<Date>,
}

impl Driver {
    pub(crate) fn full_name(&self) -> String {
        format!("{} {}", self.given_name, self.family_name)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Constructor {
    pub name: String,
}

/// One driver's result in a race or a sprint. Drivers who shared a car share a position.
#[derive(Clone, Debug)]
pub(crate) struct Finish {
    /// The car's number on the day.
    pub number: Option<u32>,
    pub driver: Driver,
    pub constructor: Constructor,
    /// `None` unless classified.
    pub position: Option<u32>,
    pub outcome: Outcome,
    /// Such as "gearbox", where the source says more than the outcome.
    pub cause: Option<String>,
    pub points: Option<f64>,
    /// 0 for a start from the pit lane, or for none.
    pub grid: Option<u32>,
    /// The official pole or, from Jolpica, first place on the grid.
    pub took_pole: bool,
    pub laps: Option<u32>,
    /// For the laps that this car did, so not comparable with the winner's if it was lapped.
    pub time: Option<Millis>,
    pub best_lap: Option<BestLap>,
    /// They took over a car that another had started. Its grid place and laps are the car's.
    pub took_over: bool,
}

impl Finish {
    pub(crate) fn started(&self) -> bool {
        !matches!(self.outcome, Outcome::DidNotStart | Outcome::DidNotQualify)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BestLap {
    pub time: Millis,
    pub lap: Option<u32>,
    /// As the source ranks it.
    pub is_fastest: bool,
}

/// One driver's result in qualifying.
#[derive(Clone, Debug)]
pub(crate) struct Qualifier {
    pub number: Option<u32>,
    pub position: Option<u32>,
    pub outcome: Outcome,
    pub driver: Driver,
    pub constructor: Constructor,
    /// In Q1, Q2 and Q3.
    pub times: [Option<Millis>; 3],
}

/// One of a driver's laps in a race.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RaceLap {
    pub number: u32,
    pub time: Option<Millis>,
    /// At the end of the lap.
    pub position: Option<u32>,
}

/// One visit to the pit lane.
#[derive(Clone, Debug)]
pub(crate) struct PitStop {
    pub driver_id: String,
    pub lap: u32,
    pub time: Option<Millis>,
}

/// How a car's session ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Outcome {
    #[default]
    Finished,
    /// A car that retires late is still classified.
    Retired,
    NotClassified,
    Disqualified,
    DidNotStart,
    DidNotQualify,
}

impl Outcome {
    pub(crate) const ALL: [Self; 6] = [
        Self::Finished,
        Self::Retired,
        Self::NotClassified,
        Self::Disqualified,
        Self::DidNotStart,
        Self::DidNotQualify,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Finished => "finished",
            Self::Retired => "retired",
            Self::NotClassified => "not classified",
            Self::Disqualified => "disqualified",
            Self::DidNotStart => "did not start",
            Self::DidNotQualify => "did not qualify",
        }
    }
}

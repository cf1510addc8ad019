//! A round of the championship and its results, the same whichever source has them.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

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

    /// Every name that finds it, its city's and its country's included.
    pub(crate) fn names(&self) -> Vec<&str> {
        let own = [self.name.as_str(), self.id.as_str()].into_iter().chain(self.locality.as_deref());
        own.chain(places::circuit_names(&self.id).iter().copied()).chain(self.country_names()).collect()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Driver {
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
    pub id: String,
    pub name: String,
}

/// In these names the hyphen does not bring in an engine.
const DOUBLE_NAMES: [&str; 4] = ["Arzani-Volpini", "Behra-Porsche", "Talbot-Lago", "Tec-Mec"];

/// Early cars are listed by engine, as Cooper-Climax and Cooper-Maserati. This is the part before the engine.
pub(crate) fn marque(constructor: &Constructor) -> &str {
    match constructor.name.split_once('-') {
        Some(_) if DOUBLE_NAMES.contains(&constructor.name.as_str()) => &constructor.name,
        Some(("Lotus", _)) => "Team Lotus",
        Some((chassis, _)) => chassis,
        // The team of 2010 and 2011, which Jolpica calls plain "Lotus".
        None if constructor.id == "lotus_racing" => "Lotus Racing",
        None => &constructor.name,
    }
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
    /// Of drivers who shared the car that was first on the grid, only one took pole.
    pub took_pole: bool,
    pub laps: Option<u32>,
    /// For the laps that this car did, so not comparable with the winner's if it was lapped.
    pub time: Option<Millis>,
    pub best_lap: Option<BestLap>,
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

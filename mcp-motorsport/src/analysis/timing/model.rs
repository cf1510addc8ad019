//! What every analysis of a session's laps starts from.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use jiff::Timestamp;

use super::neutralisations::{Interruptions, Neutralised, Period};
use super::order::Order;
use super::stints::Stint;
use super::visits::{Discrepancies, Purpose, Visit};
use crate::model::millis::Millis;
use crate::sources::openf1::{ControlRow, LapRow, PitRow, ResultRow, StintRow};

/// A sector, counted from 0, or the whole lap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Sector(usize),
    Lap,
}

impl Part {
    pub(crate) const ALL: [Self; 4] = [Self::Sector(0), Self::Sector(1), Self::Sector(2), Self::Lap];

    pub(crate) fn key(self) -> String {
        match self {
            Self::Sector(index) => format!("sector_{}", index + 1),
            Self::Lap => "lap".into(),
        }
    }
}

/// Which figure was dropped from a lap whose sectors did not add up to its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dropped {
    Sectors,
    Time,
}

#[derive(Clone, Debug, Default)]
#[expect(clippy::struct_field_names, reason = "in-lap and out-lap are the sport's own words")]
#[expect(clippy::struct_excessive_bools, reason = "independent marks: one lap can have several")]
pub(crate) struct Lap {
    pub number: u32,
    pub start: Option<Timestamp>,
    pub time: Option<Millis>,
    pub sectors: [Option<Millis>; 3],
    /// In km/h: at the speed trap, and at the ends of sectors 1 and 2.
    pub speeds: [Option<u32>; 3],
    pub dropped: Option<Dropped>,
    /// Lap 1 of a race or sprint.
    pub from_the_grid: bool,
    pub in_lap: bool,
    pub out_lap: bool,
    /// Its time includes minutes spent standing, in the garage or under a red flag.
    pub stopped: bool,
    /// The car's last lap, which never reached the line.
    pub unfinished: bool,
    pub deleted: bool,
    pub neutralised: Option<Neutralised>,
    /// The phase of qualifying, counted from 0.
    pub phase: Option<usize>,
    /// Its time is in the result of qualifying or practice.
    pub official: bool,
}

impl Lap {
    pub(crate) fn part(&self, part: Part) -> Option<Millis> {
        match part {
            Part::Sector(index) => *self.sectors.get(index)?,
            Part::Lap => self.time,
        }
    }

    /// Whether it shows the car's pace. A deleted lap does.
    pub(crate) fn is_clean(&self) -> bool {
        !(self.from_the_grid || self.in_lap || self.out_lap || self.stopped || self.unfinished)
            && self.neutralised.is_none()
    }

    /// Whether the car stood still on it, so that a gap at its end only says where the car was parked.
    pub(crate) fn is_stoppage(&self) -> bool {
        self.stopped || self.neutralised == Some(Neutralised::RedFlag)
    }

    /// The pit lane is another route, and can be a shorter one.
    pub(crate) fn can_be_best(&self, part: Part) -> bool {
        !self.deleted
            && match part {
                Part::Sector(0) => !self.out_lap && !self.from_the_grid,
                Part::Sector(1) => true,
                Part::Sector(_) => !self.in_lap,
                Part::Lap => !self.out_lap && !self.in_lap && !self.stopped,
            }
    }
}

/// A lap time, with its lap unless that is missing from the feed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timed<'a> {
    pub time: Millis,
    pub lap: Option<&'a Lap>,
    pub phase: Option<usize>,
}

impl Timed<'_> {
    pub(crate) fn part(&self, part: Part) -> Option<Millis> {
        if part == Part::Lap { Some(self.time) } else { self.lap?.part(part) }
    }
}

/// One car's session.
#[derive(Clone, Debug, Default)]
pub(crate) struct Car {
    /// In order. Some may be missing.
    pub laps: Vec<Lap>,
    /// In a race, one for each set of tyres, covering every lap driven.
    pub stints: Vec<Stint>,
    /// Races only.
    pub visits: Vec<Visit>,
    pub discrepancies: Discrepancies,
    /// The result's time for each phase of qualifying, or its one time for practice. Empty in a race.
    pub official_times: Vec<Option<Millis>>,
    /// As the result counts them.
    pub laps_completed: Option<u32>,
    pub retired: bool,
    pub disqualified: bool,
}

impl Car {
    pub(crate) fn lap(&self, number: u32) -> Option<&Lap> {
        let in_its_place = self.laps.get((number as usize).wrapping_sub(1)).filter(|lap| lap.number == number);
        in_its_place.or_else(|| self.laps.iter().find(|lap| lap.number == number))
    }

    /// The in-laps of its visits to the pit lane for this purpose.
    pub(crate) fn in_laps(&self, purpose: Purpose) -> Vec<u32> {
        self.visits.iter().filter(|visit| visit.purpose == purpose).map(|visit| visit.lap).collect()
    }

    pub(crate) fn stint_on(&self, lap: u32) -> Option<&Stint> {
        self.stints.iter().find(|stint| stint.laps.contains(&lap))
    }

    pub(crate) fn compound_on(&self, lap: u32) -> Option<&str> {
        self.stint_on(lap)?.compound.as_deref()
    }

    pub(crate) fn official_lap(&self, phase: usize) -> Option<Timed<'_>> {
        let lap = self.laps.iter().find(|lap| lap.official && lap.phase == Some(phase));
        Some(Timed { time: (*self.official_times.get(phase)?)?, lap, phase: Some(phase) })
    }

    /// The result's where it has one, since the lap feed has holes.
    pub(crate) fn best_lap(&self) -> Option<Timed<'_>> {
        let official = (0..self.official_times.len()).filter_map(|phase| self.official_lap(phase));
        official.min_by_key(|best| best.time).or_else(|| self.best(Part::Lap))
    }

    /// The official lap of one phase or, with none named, the best of the session.
    pub(crate) fn best_of(&self, phase: Option<usize>) -> Option<Timed<'_>> {
        phase.map_or_else(|| self.best_lap(), |phase| self.official_lap(phase))
    }

    /// The best time for a part of the lap, among the laps in the feed.
    pub(crate) fn best(&self, part: Part) -> Option<Timed<'_>> {
        let laps = self.laps.iter().filter(|lap| lap.can_be_best(part));
        let timed = laps.filter_map(|lap| Some(Timed { time: lap.part(part)?, lap: Some(lap), phase: lap.phase }));
        timed.min_by_key(|best| best.time)
    }

    /// How many laps of a race it ended. The result's count leaves out a lap after the flag, but is void if disqualified.
    pub(crate) fn distance(&self) -> u32 {
        let in_feed = || self.laps.last().map_or(0, |lap| lap.number - u32::from(lap.unfinished));
        self.laps_completed.filter(|_| !self.disqualified).unwrap_or_else(in_feed).min(MOST_LAPS)
    }

    /// Laps that were driven but are not in the feed.
    pub(crate) fn missing_laps(&self) -> Vec<u32> {
        let last = self.laps.last().map(|lap| lap.number).max(self.laps_completed).unwrap_or_default();
        (1..=last.min(MOST_LAPS)).filter(|&number| self.lap(number).is_none()).collect()
    }
}

/// More than any car drives in a day of testing.
pub(crate) const MOST_LAPS: u32 = 500;

/// Every car's laps in one session.
#[derive(Debug, Default)]
pub(crate) struct Timing {
    cars: BTreeMap<u32, Car>,
    results: Vec<ResultRow>,
    interruptions: Interruptions,
    has_stints: bool,
    absent: Car,
    order: OnceLock<Order>,
}

impl Timing {
    pub(super) fn new(
        cars: BTreeMap<u32, Car>,
        results: Vec<ResultRow>,
        interruptions: Interruptions,
        has_stints: bool,
    ) -> Self {
        Self { cars, results, interruptions, has_stints, ..Self::default() }
    }

    /// In order of position, the unclassified last. A race's gaps are to its classified winner.
    pub(crate) fn results(&self) -> &[ResultRow] {
        &self.results
    }

    pub(crate) fn periods(&self) -> &[Period] {
        &self.interruptions.periods
    }

    /// When a red flag called off the start of a race.
    pub(crate) fn suspended_start(&self) -> Option<Timestamp> {
        self.interruptions.suspended_start
    }

    /// Of a race or sprint. It is worked out when first asked for.
    pub(crate) fn order(&self) -> &Order {
        self.order.get_or_init(|| Order::new(self))
    }

    /// A car that did not run has no laps.
    pub(crate) fn car(&self, number: u32) -> &Car {
        self.cars.get(&number).unwrap_or(&self.absent)
    }

    /// Every car with its number, in order of number.
    pub(crate) fn cars(&self) -> impl Iterator<Item = (u32, &Car)> {
        self.cars.iter().map(|(&number, car)| (number, car))
    }

    pub(crate) fn has_laps(&self) -> bool {
        self.cars.values().any(|car| !car.laps.is_empty())
    }

    pub(crate) fn has_stints(&self) -> bool {
        self.has_stints
    }

    pub(crate) fn has_official_times(&self) -> bool {
        self.cars.values().any(|car| car.official_times.iter().any(Option::is_some))
    }
}

/// OpenF1's tables of one session. One that could not be fetched is empty.
#[derive(Clone, Copy)]
pub(crate) struct Tables<'a> {
    pub laps: &'a [LapRow],
    pub stints: &'a [StintRow],
    pub pits: &'a [PitRow],
    pub results: &'a [ResultRow],
    pub control: &'a [ControlRow],
}

//! What counts as a pit stop: a car's sets of tyres and its visits to the pit lane, reconciled from the stints, the pit table
//! and the laps.

use std::collections::BTreeSet;

use super::model::{Car, Lap};
use super::neutralisations::{Neutralised, Period};
use super::stints::Stint;
use crate::millis::Millis;
use crate::openf1::PitRow;

/// A lane time this long is a wait under a red flag, or repairs in the garage.
const LONGEST_STOP: Millis = Millis(300_000);
/// Not stopping saves more than this against the field's median lane time, and the best of stops saves less.
const SAVED_BY_NOT_STOPPING: Millis = Millis(2500);
/// A stop-and-go penalty is 10 s, so a car that stood for less had its tyres changed.
const STOP_AND_GO: Millis = Millis(10_000);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Stop,
    RedFlagChange,
    /// A drive-through, a stop-and-go, or following the safety car through the pit lane.
    NoChange,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Visit {
    /// The in-lap.
    pub lap: u32,
    pub purpose: Purpose,
    pub lane: Option<Millis>,
    pub stationary: Option<Millis>,
    pub under: Option<Neutralised>,
}

/// Gives each car of a race its `sets` and `visits`.
pub(super) fn mark<'a>(cars: impl Iterator<Item = (&'a u32, &'a mut Car)>, pits: &[PitRow], periods: &[Period]) {
    let usual_lane = Millis::median(pits.iter().filter_map(lane).filter(|&lane| lane < LONGEST_STOP));
    for (&number, car) in cars {
        let pits = pits.iter().filter(|row| row.driver_number == number).collect();
        (car.sets, car.visits) = Record { car, pits, periods, usual_lane }.reconcile();
    }
}

/// Whether the laps and the stints are whole and show the same ordinary stops, so that the pit table would only add times.
pub(crate) fn are_plain(car: &Car) -> bool {
    let in_laps = car.laps.iter().filter(|lap| lap.in_lap).map(|lap| lap.number);
    let changes = car.stints.iter().skip(1).map(|stint| stint.laps.start().saturating_sub(1));
    let stops = car.in_laps(Purpose::Stop);
    !car.stints.is_empty()
        && car.missing_laps().is_empty()
        && !car.laps.iter().any(Lap::is_stoppage)
        && in_laps.eq(stops.iter().copied())
        && changes.eq(stops)
}

fn lane(row: &PitRow) -> Option<Millis> {
    Millis::from_seconds(row.lane_duration.or(row.pit_duration)?)
}

/// What is known of one car's race.
struct Record<'a> {
    car: &'a Car,
    pits: Vec<&'a PitRow>,
    periods: &'a [Period],
    usual_lane: Option<Millis>,
}

impl Record<'_> {
    fn reconcile(&self) -> (Vec<Stint>, Vec<Visit>) {
        let sets = self.sets();
        let last_lap = self.car.laps.last().map(|lap| lap.number).max(sets.last().map(|set| *set.laps.end()));
        // The feed may go on to the lap after the flag.
        let flag = self.car.laps_completed.filter(|_| !self.car.retired && !self.car.disqualified);
        let last_lap = flag.or(last_lap.max(self.car.laps_completed)).unwrap_or_default();

        let in_laps = self.car.laps.iter().filter(|lap| lap.in_lap).map(|lap| lap.number);
        let changes = sets.iter().map(|set| set.laps.start().saturating_sub(1));
        let laps: BTreeSet<_> =
            in_laps.chain(changes).chain(self.pits.iter().filter_map(|row| row.lap_number)).collect();
        let laps = laps.into_iter().filter(|lap| (1..last_lap).contains(lap));
        let visits: Vec<_> = laps.filter_map(|lap| self.visit(lap, &sets)).collect();

        let changes = visits.iter().filter(|visit| visit.purpose != Purpose::NoChange).map(|visit| visit.lap);
        let mut first = 1;
        let mut stints = Vec::new();
        for last in changes.chain((last_lap > 0).then_some(last_lap)) {
            let set = sets.iter().find(|set| *set.laps.start().max(&1) == first);
            // A set that the feed ends well before the next known stop says nothing of the laps between.
            let known_to = set.map(|set| *set.laps.end()).filter(|&end| end >= first && end < last - 1).unwrap_or(last);
            stints.push(Stint {
                laps: first..=known_to,
                compound: set.and_then(|set| set.compound.clone()),
                age_at_start: set.and_then(|set| set.age_at_start),
            });
            if known_to < last {
                stints.push(Stint { laps: known_to + 1..=last, compound: None, age_at_start: None });
            }
            first = last.saturating_add(1);
        }
        (stints, visits)
    }

    fn pit(&self, lap: u32) -> Option<&PitRow> {
        self.pits.iter().copied().find(|row| row.lap_number == Some(lap))
    }

    fn stationary(&self, lap: u32) -> Option<Millis> {
        Millis::from_seconds(self.pit(lap)?.stop_duration?)
    }

    fn stood_for_tyres(&self, lap: u32) -> bool {
        self.stationary(lap).is_some_and(|stood| stood < STOP_AND_GO)
    }

    /// One stint for each set of tyres. The feed also starts a stint after a penalty, and then the age runs on.
    fn sets(&self) -> Vec<Stint> {
        let mut sets: Vec<Stint> = Vec::new();
        for mut stint in self.car.stints.iter().cloned() {
            let (mut first, last) = (*stint.laps.start(), *stint.laps.end());
            if let Some(previous) = sets.last_mut().filter(|previous| *previous.laps.end() == first - 1) {
                // With no out-lap to go by, the pit table shows that a stint was started on its in-lap.
                if self.pit(first).is_some() && self.pit(first - 1).is_none() && self.car.lap(first).is_none() {
                    previous.laps = *previous.laps.start()..=first;
                    first = first.saturating_add(1);
                    stint.laps = first..=last.max(first);
                }
                // Boundaries are up to a lap out, which only a set some laps old can be allowed.
                let runs_on = previous.age_on(first).zip(stint.age_at_start);
                let runs_on = runs_on.is_some_and(|(due, age)| due.abs_diff(age) <= u32::from(age > 6));
                if runs_on && previous.compound == stint.compound && !self.stood_for_tyres(first - 1) {
                    previous.laps = *previous.laps.start()..=last;
                    continue;
                }
            }
            sets.push(stint);
        }
        sets
    }

    /// `None` for a car that waited out a red flag on the same tyres, or came in to retire.
    fn visit(&self, lap: u32, sets: &[Stint]) -> Option<Visit> {
        let (lane, stationary) = (self.pit(lap).and_then(lane), self.stationary(lap));
        let changed = sets.iter().any(|set| *set.laps.start() == lap + 1);
        let kept = sets.iter().any(|set| set.laps.contains(&lap) && set.laps.contains(&(lap + 1)));
        let too_quick = lane.zip(self.usual_lane).is_some_and(|(lane, usual)| usual - lane > SAVED_BY_NOT_STOPPING);
        let under = self.neutralisation(lap);

        let purpose = if self.is_red(lap, lane, under) {
            changed.then_some(Purpose::RedFlagChange)?
        } else if changed || self.stood_for_tyres(lap) {
            Purpose::Stop
        } else if self.car.lap(lap + 1).is_some_and(|next| next.unfinished) {
            return None;
        } else if kept || too_quick {
            Purpose::NoChange
        } else {
            Purpose::Stop
        };
        let under = under.filter(|&cause| matches!(cause, Neutralised::SafetyCar | Neutralised::VirtualSafetyCar));
        Some(Visit { lap, purpose, lane, stationary, under })
    }

    fn is_red(&self, lap: u32, lane: Option<Millis>, under: Option<Neutralised>) -> bool {
        let is_red = |period: &Period| period.cause == Neutralised::RedFlag;
        let may_be_red = self.periods.is_empty() || self.periods.iter().any(is_red);
        let suspended = |lap: &Lap| lap.stopped && may_be_red || lap.neutralised == Some(Neutralised::RedFlag);
        under == Some(Neutralised::RedFlag)
            || match lane {
                Some(lane) => lane > LONGEST_STOP && may_be_red,
                None => [lap, lap + 1].into_iter().filter_map(|lap| self.car.lap(lap)).any(suspended),
            }
    }

    /// What was out when the car entered the pit lane. A pit row is dated when the car leaves it.
    fn neutralisation(&self, lap: u32) -> Option<Neutralised> {
        let entered = self.pit(lap).and_then(|row| Millis(-lane(row)?.0).after(row.date?));
        let at = entered.or_else(|| self.car.lap(lap + 1)?.start);
        let covers = |period: &&Period| match at {
            Some(at) => period.start.at <= at && period.end.is_none_or(|end| at <= end.at),
            None => period.covers_lap(lap),
        };
        self.periods.iter().filter(covers).map(|period| period.cause).max()
    }
}

//! Why a car was in the pit lane.

use jiff::Timestamp;

use super::entries::{Entry, Evidence, LEAST_PIT_LOSS, time_lost};
use super::reported_stints::Boundary;
use crate::analysis::timing::model::{Car, Lap};
use crate::analysis::timing::neutralisations::{Neutralised, Period};
use crate::analysis::timing::stewards::{Case, LanePenalty, Verdict};
use crate::analysis::timing::visits::Purpose;
use crate::model::millis::Millis;

/// A lane time this long is a wait under a red flag, or repairs in the garage.
const LONGEST_STOP: Millis = Millis(300_000);
/// Not stopping saves 4 s or more against a good stop, and the best of stops saves about one.
const SAVED_BY_NOT_STOPPING: Millis = Millis(2500);
const SAVED_BY_THE_BEST_STOP: Millis = Millis(1000);
/// A stop-and-go penalty is 10 s, so a car that stood for less had its tyres changed.
const STOP_AND_GO: Millis = Millis(10_000);
/// Standing for 10 s in place of 2 or 3 adds at least this to a good stop.
const ADDED_BY_STOP_AND_GO: Millis = Millis(5000);
/// A penalty in the lane is due within three laps, or later if a safety car comes out.
const LONGEST_TO_SERVE: Millis = Millis(900_000);
const LAPS_TO_SERVE: u32 = 4;
/// The field takes less than this to follow the safety car into the lane.
const ONE_PASS: Millis = Millis(45_000);
/// A queue in the lane spreads the field's times by less than this.
const WIDEST_QUEUE: Millis = Millis(8000);
/// A car is back in the lane within this of a red flag.
const SLOWEST_IN_LAP: Millis = Millis(600_000);

/// What the whole field's visits and race control's messages say of one race.
pub(super) struct Lane<'a> {
    periods: &'a [Period],
    /// The lane time of a good stop.
    good_stop: Option<Millis>,
    /// Every car's visits while the safety car led the field through the lane.
    passes: Vec<Entry>,
    /// Every car's visits that took minutes.
    waits: Vec<Entry>,
    /// Whether half the field stood for minutes, which shows a red flag even where its message is lost.
    field_stood: bool,
}

/// The verdict on one entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reading {
    Visit(Purpose),
    /// Behind the safety car, and slow enough for a stop, but so were cars that kept their tyres.
    Queued,
    /// Waited out a red flag on the same tyres.
    Waited,
    /// Came in to retire, or was marked for the restart.
    Nothing,
}

impl<'a> Lane<'a> {
    pub(super) fn new(periods: &'a [Period], field: &[(&Car, Vec<Entry>)]) -> Self {
        let entries = field.iter().flat_map(|(_, entries)| entries).copied();
        let (passes, others): (Vec<_>, Vec<_>) =
            entries.partition(|entry| periods.iter().any(|period| period.leads_through_lane(entry.entered, entry.lap)));
        let lower_quartile = |test: fn(&Entry) -> bool| {
            let times = others.iter().filter(|entry| test(entry)).filter_map(|entry| entry.lane);
            let mut times: Vec<_> = times.filter(|&lane| lane < LONGEST_STOP).collect();
            times.sort_unstable();
            times.get(times.len() / 4).copied().filter(|_| times.len() > 1)
        };
        let good_stop = lower_quartile(|entry| entry.boundary == Some(Boundary::OtherCompound))
            .or_else(|| lower_quartile(|_| true));
        let stood = |(car, entries): &&(&Car, Vec<Entry>)| {
            car.laps.iter().any(|lap| lap.stopped) || entries.iter().any(is_long)
        };
        let running = field.iter().filter(|(car, entries)| !car.laps.is_empty() || !entries.is_empty()).count();
        let waits = field.iter().flat_map(|(_, entries)| entries).copied().filter(is_long).collect();
        Self { periods, good_stop, passes, waits, field_stood: field.iter().filter(stood).count() * 2 >= running }
    }

    /// One for each of a car's `entries`. `cases` are the stewards' on that car.
    pub(super) fn read(&self, car: &Car, entries: &[Entry], cases: &[&Case]) -> Vec<Reading> {
        let mut readings: Vec<_> = entries.iter().map(|entry| self.ignoring_penalties(car, entry, entries)).collect();
        for case in cases {
            let Verdict::Penalty { in_lane: Some(penalty), withdrawn: false, .. } = case.verdict else { continue };
            let is_free = |reading| matches!(reading, Reading::Visit(Purpose::Stop | Purpose::NoChange));
            let served = (0..entries.len())
                .find(|&index| is_free(readings[index]) && self.serves(&entries[index..], penalty, case));
            if let Some(index) = served {
                readings[index] = Reading::Visit(Purpose::Penalty(penalty));
            }
        }
        readings
    }

    /// What was out when the car entered the pit lane.
    pub(super) fn under(&self, entry: &Entry) -> Option<Neutralised> {
        let covers = |period: &&Period| entry.entered.map_or(period.covers_lap(entry.lap), |at| period.covers(at));
        self.periods.iter().filter(covers).map(|period| period.cause).max()
    }

    fn ignoring_penalties(&self, car: &Car, entry: &Entry, own: &[Entry]) -> Reading {
        let is_fresh = matches!(entry.boundary, Some(Boundary::SameCompound | Boundary::OtherCompound));
        if self.is_red(car, entry, own) {
            return if is_fresh { Reading::Visit(Purpose::RedFlagChange) } else { Reading::Waited };
        }
        if stood_for_tyres(entry) {
            return Reading::Visit(Purpose::Stop);
        }
        if self.periods.iter().any(|period| period.leads_through_lane(entry.entered, entry.lap)) {
            return self.behind_the_safety_car(entry);
        }
        let is_stop = if entry.lane.is_some() {
            !self.saves(entry, SAVED_BY_NOT_STOPPING)
                && (self.good_stop.is_some() || entry.boundary != Some(Boundary::SameSet))
        } else if is_fresh {
            true
        } else if car.lap(entry.lap + 1).is_some_and(|next| next.unfinished)
            || car.lap(entry.lap).is_some_and(|lap| lap.neutralised == Some(Neutralised::Restart))
        {
            return Reading::Nothing;
        } else {
            let is_borne_out = entry.evidence == Evidence::PitTable
                || time_lost(car, entry.lap).is_none_or(|lost| lost >= LEAST_PIT_LOSS);
            entry.boundary.is_none() && is_borne_out
        };
        Reading::Visit(if is_stop { Purpose::Stop } else { Purpose::NoChange })
    }

    fn saves(&self, entry: &Entry, margin: Millis) -> bool {
        entry.lane.zip(self.good_stop).is_some_and(|(lane, good)| good - lane > margin)
    }

    fn is_red(&self, car: &Car, entry: &Entry, own: &[Entry]) -> bool {
        let mut reds = self.periods.iter().filter(|period| period.cause == Neutralised::RedFlag);
        match entry.lane {
            // A lapped car is sent round once during the stoppage, and a repaired one comes back to restart from the lane.
            Some(lane) if lane <= LONGEST_STOP => {
                let has_waited = own.iter().any(|before| before.lap + 1 == entry.lap && is_long(before));
                let is_held = |wait: &Entry| {
                    let since = wait.entered.zip(entry.entered).map(|(came, at)| Millis::between(came, at));
                    since.zip(wait.lane).is_some_and(|(since, lane)| (0..lane.0 + ONE_PASS.0).contains(&since.0))
                };
                let is_still_stopped = self.waits.iter().filter(|wait| is_held(wait)).count() > 1;
                has_waited && self.field_stood && (is_still_stopped || entry.boundary == Some(Boundary::SameSet))
            }
            Some(lane) => {
                let caught = |red: &Period, entered: Timestamp| {
                    (-lane.0..SLOWEST_IN_LAP.0).contains(&Millis::between(red.start.at, entered).0)
                };
                self.field_stood || reds.any(|red| entry.entered.is_none_or(|entered| caught(red, entered)))
            }
            None => {
                let suspended =
                    |lap: &Lap| lap.stopped && self.field_stood || lap.neutralised == Some(Neutralised::RedFlag);
                let came_in_for = |red: &Period| {
                    red.start.lap == Some(entry.lap) && entry.entered.is_none_or(|at| at >= red.start.at)
                };
                // The wait can be timed with the out-lap, unless the car came in again at its end.
                let out_lap = car.lap(entry.lap + 1).filter(|_| own.iter().all(|next| next.lap != entry.lap + 1));
                self.under(entry) == Some(Neutralised::RedFlag)
                    || reds.any(came_in_for)
                    || car.lap(entry.lap).into_iter().chain(out_lap).any(suspended)
            }
        }
    }

    /// The feed opens a stint for every car that passes, often with a false age, so the lane times decide.
    fn behind_the_safety_car(&self, entry: &Entry) -> Reading {
        let is_with = |other: &&Entry| match other.entered.zip(entry.entered) {
            Some((one, other)) => Millis::between(one, other).abs() < ONE_PASS,
            None => other.lap == entry.lap,
        };
        let pass = || self.passes.iter().filter(is_with);
        let took_a_stops_time = |entry: &Entry| {
            entry.lane.is_some() && self.good_stop.is_some() && !self.saves(entry, SAVED_BY_THE_BEST_STOP)
        };
        let held_up = pass().filter(|other| other.boundary == Some(Boundary::SameSet) && took_a_stops_time(other));
        let usual = Millis::median(pass().filter_map(|other| other.lane));
        let stands_out = entry.lane.zip(usual).is_some_and(|(lane, usual)| lane - usual > WIDEST_QUEUE);
        match entry.boundary {
            _ if self.saves(entry, SAVED_BY_NOT_STOPPING) => Reading::Visit(Purpose::BehindSafetyCar),
            Some(Boundary::OtherCompound) => Reading::Visit(Purpose::Stop),
            _ if stands_out => Reading::Visit(Purpose::Stop),
            Some(Boundary::SameCompound) | None if took_a_stops_time(entry) => {
                if held_up.count() > 1 {
                    Reading::Queued
                } else {
                    Reading::Visit(Purpose::Stop)
                }
            }
            _ => Reading::Visit(Purpose::BehindSafetyCar),
        }
    }

    /// Whether the first of a car's remaining entries is the one on which it served this penalty.
    fn serves(&self, remaining: &[Entry], penalty: LanePenalty, case: &Case) -> bool {
        let Some((entry, later)) = remaining.split_first() else { return false };
        let is_due = match entry.entered {
            Some(at) => (0..LONGEST_TO_SERVE.0).contains(&Millis::between(case.at, at).0),
            None => case.lap.is_some_and(|given| (given..=given.saturating_add(LAPS_TO_SERVE)).contains(&entry.lap)),
        };
        // The feed can start the next compound on the penalty, and then has nothing for the real stop.
        let may_keep_tyres =
            entry.boundary != Some(Boundary::OtherCompound) || later.iter().any(|later| later.boundary.is_none());
        let fits = match (penalty, entry.lane.zip(self.good_stop)) {
            (LanePenalty::DriveThrough, Some((lane, good))) => {
                self.saves(entry, SAVED_BY_NOT_STOPPING) || lane <= good && may_keep_tyres
            }
            (LanePenalty::StopAndGo, Some((lane, good))) => lane - good > ADDED_BY_STOP_AND_GO && may_keep_tyres,
            (_, None) => may_keep_tyres,
        };
        is_due && fits && !stood_for_tyres(entry) && self.under(entry).is_none()
    }
}

fn is_long(entry: &Entry) -> bool {
    entry.lane > Some(LONGEST_STOP)
}

fn stood_for_tyres(entry: &Entry) -> bool {
    entry.stationary.is_some_and(|stood| stood < STOP_AND_GO)
}

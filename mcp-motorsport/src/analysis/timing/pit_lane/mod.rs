//! Reconciles OpenF1's tables into each car's visits to the pit lane, their purpose, and its sets of tyres.
//!
//! What is measured (the pit table and the laps) says when the car came in, lane times and race control say why, and the
//! stints feed only names the compounds.

mod entries;
mod purpose;
mod reported_stints;
mod sets;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use entries::{Entry, Evidence, Rows};
use purpose::{Lane, Reading};
use reported_stints::{ReportedStints, is_credible};

use super::model::{Car, MOST_LAPS, Tables};
use super::neutralisations::{Neutralised, Period};
use super::stewards::{self, Case};
use super::stints::Stint;
use super::visits::{Discrepancies, Purpose, Visit};

/// What the tables hold on one car.
struct Record {
    reported: ReportedStints,
    entries: Vec<Entry>,
    last_lap: u32,
}

/// Gives each car of a race its `stints`, `visits` and `discrepancies`.
pub(super) fn reconcile(cars: &mut BTreeMap<u32, Car>, tables: Tables, periods: &[Period]) {
    let reported: Vec<_> = cars
        .keys()
        .map(|&car| ReportedStints::new(tables.stints.iter().filter(|row| row.driver_number == car)))
        .collect();
    // A pit table that lacks most of the field's stops is no evidence against one.
    let credible = reported.iter().flat_map(ReportedStints::pairs).filter(|(old, new)| is_credible(old, new)).count();
    let has_pit_table = !tables.pits.is_empty() && tables.pits.len() * 2 >= credible;
    let record = |((&number, car), reported)| Record::new(number, car, reported, tables, has_pit_table);
    let records: Vec<_> = cars.iter().zip(reported).map(record).collect();
    let field: Vec<_> = cars.values().zip(&records).map(|(car, record)| (car, record.entries.clone())).collect();
    let lane = Lane::new(periods, &field);
    let cases = stewards::cases(tables.control);
    for ((number, car), record) in cars.iter_mut().zip(records) {
        let cases: Vec<_> = cases.iter().filter(|case| case.cars.contains(number)).collect();
        (car.stints, car.visits, car.discrepancies) = record.interpret(car, &lane, &cases, has_pit_table);
    }
    // A feed that lost count of most cars' laps has the ages wrong on the rest too.
    let misled = cars.values().filter(|car| car.discrepancies.stints_say.is_some()).count();
    if misled * 2 > cars.values().filter(|car| !car.stints.is_empty()).count() {
        for stint in cars.values_mut().flat_map(|car| &mut car.stints) {
            stint.age_at_start = None;
        }
    }
}

impl Record {
    fn new(number: u32, car: &Car, mut reported: ReportedStints, tables: Tables, has_pit_table: bool) -> Self {
        let out_laps = tables.laps.iter().filter(|row| row.driver_number == number && row.is_pit_out_lap == Some(true));
        let rows = Rows {
            pits: tables.pits.iter().filter(|row| row.driver_number == number).collect(),
            before_out_laps: out_laps.filter_map(|row| row.lap_number?.checked_sub(1)).filter(|&lap| lap > 0).collect(),
            has_pit_table,
        };
        let entries = entries::entries(car, &rows, &mut reported);

        // The feed may go on to the lap after the flag. A car that retires has begun a lap for each time it left the lane.
        let flag = car.laps_completed.filter(|_| !car.retired && !car.disqualified);
        let rejoined = entries.values().rfind(|entry| entry.lane.is_some()).map(|entry| entry.lap.saturating_add(1));
        let last_reported = reported.0.last().map(|stint| stint.last).filter(|&last| last < MOST_LAPS);
        let begun = [car.laps.last().map(|lap| lap.number), last_reported, car.laps_completed, rejoined];
        let last_lap = flag.or(begun.into_iter().flatten().max()).unwrap_or_default().min(MOST_LAPS);

        reported.drop_empty(last_lap);
        let entries = entries.into_values().filter(|entry| (1..last_lap).contains(&entry.lap));
        let entries = entries.map(|entry| Entry { boundary: reported.boundary(entry.lap), ..entry }).collect();
        Self { reported, entries, last_lap }
    }

    fn interpret(
        &self,
        car: &Car,
        lane: &Lane,
        cases: &[&Case],
        has_pit_table: bool,
    ) -> (Vec<Stint>, Vec<Visit>, Discrepancies) {
        let mut read: Vec<_> = self.entries.iter().copied().zip(lane.read(car, &self.entries, cases)).collect();
        self.explain_compounds(car, &mut read);
        let laps = |test: &dyn Fn(&Entry, Reading) -> bool| -> Vec<u32> {
            read.iter().filter(|(entry, reading)| test(entry, *reading)).map(|(entry, _)| entry.lap).collect()
        };
        let changes = laps(&|_, reading| changes_tyres(reading));
        let passes = laps(&|_, reading| !changes_tyres(reading));
        let stops_seen_by =
            |evidence| laps(&|entry, reading| entry.evidence == evidence && reading == Reading::Visit(Purpose::Stop));

        let reported = self.reported.joined(|lap| passes.contains(&lap));
        let reported_laps: Vec<_> = reported.boundaries().collect();
        let discrepancies = Discrepancies {
            stints_say: (reported_laps != changes && !reported.0.is_empty()).then_some(reported_laps),
            only_in_stints: stops_seen_by(Evidence::Stints),
            not_in_pit_table: if has_pit_table { stops_seen_by(Evidence::Laps) } else { Vec::new() },
            queued: laps(&|_, reading| reading == Reading::Queued),
        };
        let visit = |&(entry, reading): &(Entry, Reading)| {
            let purpose = match reading {
                Reading::Visit(purpose) => purpose,
                Reading::Queued => Purpose::BehindSafetyCar,
                Reading::Waited | Reading::Nothing => return None,
            };
            let under = lane.under(&entry).filter(|&cause| cause != Neutralised::RedFlag);
            Some(Visit { lap: entry.lap, purpose, lane: entry.lane, stationary: entry.stationary, under })
        };
        let stints = sets::place(&reported, &changes, self.last_lap, !passes.is_empty());
        (stints, read.iter().filter_map(visit).collect(), discrepancies)
    }

    /// More compounds than sets mean a change that was not seen: during a red flag, or on a lap that the feed has lost.
    fn explain_compounds(&self, car: &Car, read: &mut Vec<(Entry, Reading)>) {
        let seen = read.iter().filter(|(_, reading)| changes_tyres(*reading)).count();
        let mut unexplained = self.reported.compound_changes().count().saturating_sub(seen);
        for (_, reading) in read.iter_mut().filter(|(_, reading)| *reading == Reading::Waited).take(unexplained) {
            *reading = Reading::Visit(Purpose::RedFlagChange);
            unexplained -= 1;
        }
        let credible = self.reported.compound_changes().filter(|(old, new)| {
            let is_unwatched =
                car.lap(new.after + 1).is_none() && read.iter().all(|(entry, _)| entry.lap.abs_diff(new.after) > 1);
            is_unwatched && is_credible(old, new)
        });
        let unseen = credible.map(|(_, new)| Entry::untimed(car, new.after, Evidence::Stints));
        let unseen: Vec<_> = unseen.take(unexplained).map(|entry| (entry, Reading::Visit(Purpose::Stop))).collect();
        read.extend(unseen);
        read.sort_by_key(|(entry, _)| entry.lap);
    }
}

fn changes_tyres(reading: Reading) -> bool {
    matches!(reading, Reading::Visit(Purpose::Stop | Purpose::RedFlagChange))
}

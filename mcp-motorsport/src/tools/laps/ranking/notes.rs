//! What a ranking could not see, told once for the whole field.

use std::collections::BTreeMap;

use mcp_common::text;

use super::answer::TimingSheet;
use crate::analysis::timing::order::Order;
use crate::analysis::timing::{Car, Lap, Part, discrepancies, lap_list, laps_where};

/// More cases than this are counted rather than listed.
const MOST_LISTED: usize = 3;

pub(super) fn missing_laps(sheet: &TimingSheet) -> Option<String> {
    let laps = cases(sheet, |car| lap_list(car.missing_laps())).filter(|_| sheet.timing.has_laps())?;
    Some(format!("OpenF1 has no record of {laps}, which could change the ranking."))
}

pub(super) fn faulty_times(sheet: &TimingSheet) -> Vec<String> {
    let is_race = sheet.found.session.kind.is_race();
    let untimed = |lap: &Lap| is_race && lap.is_clean() && lap.dropped.is_none() && lap.time.is_none();
    let faulty = cases(sheet, |car| laps_where(car, |lap| lap.dropped.is_some()))
        .map(|laps| format!("Sectors do not add up on {laps}, so the faulty figures are left out."));
    let untimed = cases(sheet, |car| laps_where(car, untimed)).map(|laps| format!("OpenF1 has no time for {laps}."));
    let stopped = cases(sheet, |car| laps_where(car, |lap| is_race && lap.stopped))
        .map(|laps| format!("Minutes spent standing, as under a red flag, rule out {laps}."));
    [faulty, untimed, stopped].into_iter().flatten().collect()
}

/// "lap 4 for 19 cars and laps 4–5 for Ocon".
fn cases(sheet: &TimingSheet, laps: impl Fn(&Car) -> Option<String>) -> Option<String> {
    let mut cases: BTreeMap<String, Vec<u32>> = BTreeMap::new();
    for (number, laps) in sheet.timing.cars().filter_map(|(number, car)| Some((number, laps(car)?))) {
        cases.entry(laps).or_default().push(number);
    }
    let whose =
        |cars: Vec<u32>| if cars.len() > MOST_LISTED { format!("{} cars", cars.len()) } else { sheet.names(cars) };
    if cases.len() > MOST_LISTED {
        return Some(format!("some laps for {}", whose(cases.into_values().flatten().collect())));
    }
    (!cases.is_empty()).then(|| text::list(cases.into_iter().map(|(laps, cars)| format!("{laps} for {}", whose(cars)))))
}

fn cars_where(sheet: &TimingSheet, test: impl Fn(&Car) -> bool) -> Option<String> {
    let cars = sheet.cars.iter().filter(|(_, car)| test(car)).map(|(&number, _)| number);
    Some(sheet.names(cars)).filter(|names| !names.is_empty())
}

pub(super) fn disqualified(sheet: &TimingSheet, shown: impl Iterator<Item = u32>) -> Option<String> {
    let names = sheet.names(shown.filter(|&car| sheet.car(car).disqualified));
    (!names.is_empty()).then(|| format!("Disqualified from this session: {names}."))
}

/// Deleted laps that would have been a driver's best.
pub(super) fn deletions(sheet: &TimingSheet) -> Option<String> {
    let quicker = sheet.cars.iter().filter_map(|(&number, car)| {
        let time = car.laps.iter().filter(|lap| lap.deleted && !lap.out_lap).filter_map(|lap| lap.time).min()?;
        car.best_lap().is_none_or(|best| time < best.time).then(|| format!("{}'s {time}", sheet.name(number)))
    });
    Some(text::list(quicker)).filter(|laps| !laps.is_empty()).map(|laps| format!("Deleted, so not a best: {laps}."))
}

/// A best lap usually holds a best sector or two.
pub(super) fn unknown_sectors(sheet: &TimingSheet) -> Option<String> {
    let lacks_a_sector =
        |car: &Car| car.best_lap().is_some_and(|best| Part::ALL.iter().any(|&part| best.part(part).is_none()));
    let names = cars_where(sheet, lacks_a_sector).filter(|_| sheet.timing.has_laps())?;
    Some(format!("Sectors are missing from the best lap of {names}, whose best sectors may be quicker than shown."))
}

pub(super) fn discrepancies(sheet: &TimingSheet) -> Vec<String> {
    discrepancies::notes(&sheet.timing.cars().map(|(number, car)| (sheet.name(number), car)).collect::<Vec<_>>())
}

pub(super) fn retired(sheet: &TimingSheet, ranked: impl Iterator<Item = u32>) -> Option<String> {
    let names = sheet.names(ranked.filter(|&car| sheet.car(car).retired));
    (!names.is_empty()).then(|| format!("{names} retired, and so missed the later laps on less fuel."))
}

pub(super) fn unplaced(order: &Order, laps: impl Iterator<Item = u32>) -> Option<String> {
    let laps = lap_list(laps.filter(|&lap| !order.is_complete(lap)))?;
    Some(format!("OpenF1 cannot place every car at the end of {laps}, so the order there is of the rest."))
}

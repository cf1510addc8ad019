//! Records, worked out from lists of winners and pole-sitters.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;

use crate::model::race::{Finish, Race};

/// One driver's result in one race.
pub(super) type DriverResult<'a> = (&'a Race, &'a Finish);

pub(super) fn matching(races: &[Race], counts: impl Fn(&Finish) -> bool) -> Vec<DriverResult<'_>> {
    let all = races.iter().flat_map(|race| race.results.iter().map(move |finish| (race, finish)));
    let mut results: Vec<_> = all.filter(|(_, finish)| counts(finish)).collect();
    results.sort_by_key(|(race, _)| race.start.date);
    results
}

pub(super) fn races(results: &[DriverResult]) -> usize {
    results.iter().map(|(race, _)| (race.year, race.round)).collect::<BTreeSet<_>>().len()
}

pub(super) struct Holder {
    pub name: String,
    pub count: usize,
    pub first_year: u16,
    pub last_year: u16,
}

/// Who has most, by the id and name that `holder` gives. A shared car counts once for its constructor.
pub(super) fn most(results: &[DriverResult], holder: impl Fn(&Finish) -> (String, String)) -> Vec<Holder> {
    let mut held = BTreeMap::<_, BTreeSet<_>>::new();
    for (race, finish) in results {
        held.entry(holder(finish)).or_default().insert((race.year, race.round));
    }
    let holders = held.into_iter().filter_map(|((_, name), races)| {
        Some(Holder { name, count: races.len(), first_year: races.first()?.0, last_year: races.last()?.0 })
    });
    let mut holders: Vec<_> = holders.collect();
    holders.sort_by_key(|holder| (Reverse(holder.count), holder.last_year));
    holders
}

/// Wins from a known grid place behind pole, the furthest back first.
pub(super) fn comebacks<'a>(wins: &[DriverResult<'a>]) -> Vec<(u32, DriverResult<'a>)> {
    let mut wins: Vec<_> = wins.iter().filter_map(|&win| Some((win.1.grid.filter(|&grid| grid > 1)?, win))).collect();
    wins.sort_by_key(|&(grid, _)| Reverse(grid));
    wins
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Age {
    pub years: i16,
    /// Since the last birthday.
    pub days: i32,
}

fn age(born: Date, on: Date) -> Option<Age> {
    let years = born.until((jiff::Unit::Year, on)).ok()?.get_years();
    let birthday = born.checked_add(jiff::Span::new().try_years(years).ok()?).ok()?;
    Some(Age { years, days: birthday.until(on).ok()?.get_days() })
}

/// Each winner once, at their youngest or oldest win, the record first.
pub(super) fn by_age<'a>(wins: &[DriverResult<'a>], oldest: bool) -> Vec<(Age, DriverResult<'a>)> {
    let aged = wins.iter().filter_map(|&win| Some((age(win.1.driver.date_of_birth?, win.0.start.date)?, win)));
    let mut aged: Vec<_> = aged.collect();
    aged.sort_by_key(|&(age, _)| age);
    if oldest {
        aged.reverse();
    }
    let mut seen = BTreeSet::new();
    aged.retain(|(_, (_, finish))| seen.insert(finish.driver.id.clone()));
    aged
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn an_age_is_years_and_days_since_the_birthday() {
        assert_eq!(age(date(1997, 9, 30), date(2016, 5, 15)), Some(Age { years: 18, days: 228 }));
        assert_eq!(age(date(1898, 6, 9), date(1951, 7, 1)), Some(Age { years: 53, days: 22 }));
    }
}

//! What is worked out from a list of wins: comebacks and ages.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use jiff::civil::Date;

use crate::model::records::Win;

/// Wins from a known grid place behind pole, the furthest back first.
pub(super) fn comebacks(wins: &[Win]) -> Vec<(u32, &Win)> {
    let mut wins: Vec<_> = wins.iter().filter_map(|win| Some((win.grid.filter(|&grid| grid > 1)?, win))).collect();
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
pub(super) fn by_age(wins: &[Win], oldest: bool) -> Vec<(Age, &Win)> {
    let mut aged: Vec<_> = wins.iter().filter_map(|win| Some((age(win.born?, win.date?)?, win))).collect();
    aged.sort_by_key(|&(age, _)| age);
    if oldest {
        aged.reverse();
    }
    let mut seen = BTreeSet::new();
    aged.retain(|(_, win)| seen.insert(&win.driver));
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

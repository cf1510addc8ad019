//! What is worked out from a list of wins: runs, comebacks and ages.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;

use crate::model::records::{Held, Win};

#[derive(Serialize, JsonSchema)]
pub(super) struct Streak {
    pub name: String,
    pub wins: usize,
    pub from: String,
    pub to: String,
}

/// Runs of wins in consecutive races of `held`, the longest and then the earliest first.
pub(super) fn streaks(held: &[Held], wins: &[Win], winner: fn(&Win) -> &str) -> Vec<Streak> {
    let mut won = BTreeMap::<_, Vec<_>>::new();
    for win in wins {
        won.entry(winner(win)).or_default().extend(held.binary_search_by_key(&win.race.number, |race| race.number));
    }
    let mut runs = Vec::new();
    for (name, places) in &mut won {
        places.dedup();
        runs.extend(places.chunk_by(|one, next| one + 1 == *next).map(|run| (*name, run[0], run.len())));
    }
    runs.sort_by_key(|&(_, start, length)| (Reverse(length), start));
    let streak = |(name, start, wins): (&str, usize, usize)| Streak {
        name: name.to_owned(),
        wins,
        from: held[start].title(),
        to: held[start + wins - 1].title(),
    };
    runs.into_iter().filter(|&(.., length)| length > 1).map(streak).collect()
}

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

//! Starts, wins, podiums and poles, counted from race results.

use std::collections::{BTreeMap, BTreeSet};

use super::resolve::Subject;
use crate::model::standings::Kind;
use crate::sources::jolpica::{Finish, Race};

pub(crate) const POLE_BASIS: &str = "A pole is first place on the race's grid. Official counts can differ where a \
    penalty or a sprint moved the fastest qualifier, or the pole-sitter did not start. Sprints are not counted.";

/// Who took pole where Jolpica has several drivers first on the grid, as F1DB gives it. Everyone who drove a car is
/// given its grid place, and at Monza in 1952 Moss is listed first by mistake.
const POLES_LISTED_TWICE: &[(u16, u32, &str)] = &[
    (1951, 4, "fangio"),
    (1952, 8, "ascari"),
    (1953, 7, "ascari"),
    (1953, 8, "fangio"),
    (1955, 1, "gonzalez"),
    (1956, 2, "fangio"),
    (1956, 8, "fangio"),
    (1957, 5, "moss"),
    (1964, 9, "clark"),
];

pub(crate) fn is_pole(race: &Race, finish: &Finish) -> bool {
    let known = POLES_LISTED_TWICE.iter().find(|(year, round, _)| (*year, *round) == (race.year, race.round));
    finish.grid == Some(1) && known.is_none_or(|(.., driver)| *driver == finish.driver.id)
}

#[derive(Debug, Default)]
pub(super) struct Tally {
    pub entries: usize,
    pub starts: usize,
    pub wins: usize,
    pub podiums: usize,
    pub poles: usize,
    /// As awarded in each Grand Prix.
    /// A result with none on record adds nothing.
    pub points: f64,
    pub best_finish: Option<u32>,
    /// A driver's constructors, in order.
    pub teams: Vec<String>,
}

impl Tally {
    /// A race counts once however many cars they drove in it, but each of a constructor's podium places counts.
    pub(super) fn of<'a>(subject: &Subject, races: impl IntoIterator<Item = &'a Race>) -> Self {
        let mut tally = Self::default();
        for race in races {
            let own: Vec<_> = race.results.iter().filter(|finish| subject.ran(finish)).collect();
            let places: BTreeSet<_> = own.iter().filter_map(|finish| finish.position()).collect();
            let podiums = places.range(1..=3).count();
            tally.entries += usize::from(!own.is_empty());
            tally.starts += usize::from(own.iter().any(|finish| finish.started()));
            tally.wins += usize::from(places.contains(&1));
            tally.podiums += if subject.kind == Kind::Drivers { podiums.min(1) } else { podiums };
            tally.poles += usize::from(own.iter().any(|finish| is_pole(race, finish)));
            tally.points += own.iter().filter_map(|finish| finish.points).sum::<f64>();
            tally.best_finish = tally.best_finish.into_iter().chain(places).min();
            for finish in own.iter().filter(|_| subject.kind == Kind::Drivers) {
                if !tally.teams.contains(&finish.constructor.name) {
                    tally.teams.push(finish.constructor.name.clone());
                }
            }
        }
        tally
    }

    pub(super) fn by_season(subject: &Subject, races: &[Race]) -> BTreeMap<u16, Self> {
        let years: BTreeSet<_> = races.iter().map(|race| race.year).collect();
        years.into_iter().map(|year| (year, Self::of(subject, races.iter().filter(|race| race.year == year)))).collect()
    }

    /// Each season's table costs a request, so only these are looked up. Every champion driver has won a race, and up
    /// to 2025 every champion constructor won three.
    pub(super) fn may_be_champion(&self, kind: Kind, year: u16) -> bool {
        let fewest_wins = if kind == Kind::Constructors && year <= 2025 { 3 } else { 1 };
        year >= kind.first_year() && self.wins >= fewest_wins
    }
}

/// One list in order of date, from the lists of a constructor's several ids.
pub(super) fn merged(lists: Vec<Vec<Race>>) -> Vec<Race> {
    let mut races = BTreeMap::<_, Race>::new();
    for mut race in lists.into_iter().flatten() {
        let results = std::mem::take(&mut race.results);
        races.entry((race.year, race.round)).or_insert(race).results.extend(results);
    }
    races.into_values().collect()
}

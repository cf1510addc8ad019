//! Starts, wins, podiums and poles, counted from race results.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::competitor::Competitor;
use crate::model::race::Race;
use crate::model::standings::Championship;

pub(crate) const POLE_BASIS: &str = "A pole is first place on the race's grid. Official counts can differ where a \
    penalty or a sprint moved the fastest qualifier, or the pole-sitter did not start. Sprints are not counted.";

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
    pub(super) fn of<'a>(subject: &Competitor, races: impl IntoIterator<Item = &'a Race>) -> Self {
        let mut tally = Self::default();
        for race in races {
            let own: Vec<_> = race.results.iter().filter(|finish| subject.ran(finish)).collect();
            let places: BTreeSet<_> = own.iter().filter_map(|finish| finish.position).collect();
            let podiums = places.range(1..=3).count();
            tally.entries += usize::from(!own.is_empty());
            tally.starts += usize::from(own.iter().any(|finish| finish.started()));
            tally.wins += usize::from(places.contains(&1));
            tally.podiums += if subject.kind == Championship::Drivers { podiums.min(1) } else { podiums };
            tally.poles += usize::from(own.iter().any(|finish| finish.took_pole));
            tally.points += own.iter().filter_map(|finish| finish.points).sum::<f64>();
            tally.best_finish = tally.best_finish.into_iter().chain(places).min();
            for finish in own.iter().filter(|_| subject.kind == Championship::Drivers) {
                if !tally.teams.contains(&finish.constructor.name) {
                    tally.teams.push(finish.constructor.name.clone());
                }
            }
        }
        tally
    }

    pub(super) fn by_season(subject: &Competitor, races: &[Race]) -> BTreeMap<u16, Self> {
        let years: BTreeSet<_> = races.iter().map(|race| race.year).collect();
        years.into_iter().map(|year| (year, Self::of(subject, races.iter().filter(|race| race.year == year)))).collect()
    }
}

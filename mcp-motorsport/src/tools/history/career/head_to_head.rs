//! A head-to-head, round by round.

use std::cmp::{Ordering, Reverse};
use std::ops::AddAssign;

use crate::model::competitor::Competitor;
use crate::model::millis::Millis;
use crate::model::race::{Driver, Finish, Qualifier, Race};
use crate::model::standings::Championship;

/// One side's qualifying and race result at one round. A constructor is represented by its best car.
pub(super) struct RoundResult<'a> {
    pub finish: &'a Finish,
    qualifier: Option<&'a Qualifier>,
    pub qualified: Option<u32>,
    /// After penalties. `None` from the pit lane.
    pub grid: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Round<'a> {
    pub race: &'a Race,
    qualifying: &'a [Qualifier],
}

pub(super) fn rounds(races: &[Race]) -> Vec<Round<'_>> {
    races.iter().map(|race| Round { race, qualifying: &race.qualifying_results }).collect()
}

impl<'a> Round<'a> {
    pub(super) fn lacks_qualifying(&self) -> bool {
        self.qualifying.is_empty()
    }

    pub(super) fn result_of(&self, subject: &Competitor) -> Option<RoundResult<'a>> {
        let own = || self.race.results.iter().filter(|finish| subject.ran(finish));
        let finish = own().min_by_key(|finish| (finish.position.unwrap_or(u32::MAX), !finish.started()))?;
        let qualifiers = self.qualifying.iter().filter(|qualifier| subject.qualified(qualifier));
        let qualifier = qualifiers.min_by_key(|qualifier| qualifier.position.unwrap_or(u32::MAX));
        let slot = |own: &Finish| own.grid.filter(|&grid| grid > 0 && !own.took_over);
        let place = qualifier.and_then(|qualifier| qualifier.position);
        Some(RoundResult { finish, qualifier, qualified: place, grid: own().filter_map(slot).min() })
    }

    /// The other drivers of a driver's constructor at this round.
    fn teammates(&self, subject: &Competitor) -> impl Iterator<Item = &'a Finish> {
        let team = self.result_of(subject).map(|own| &own.finish.constructor.name);
        self.race.results.iter().filter(move |any| Some(&any.constructor.name) == team && !subject.ran(any))
    }

    /// Times by phase. Early in 2005 the grid was set by the sum of two laps.
    fn times(&self, qualifier: &Qualifier) -> [Option<Millis>; 3] {
        let [first, second, _] = qualifier.times;
        if self.race.year == 2005 && self.qualifying.iter().any(|any| any.times[1].is_some()) {
            [None, first.zip(second).map(|(first, second)| first + second), None]
        } else {
            qualifier.times
        }
    }

    /// In the last phase in which both set a time, and that phase from 1.
    pub(super) fn gap(&self, own: &RoundResult, other: &RoundResult) -> Option<(Millis, usize)> {
        let (own, other) = (self.times(own.qualifier?), self.times(other.qualifier?));
        (0..3).rev().find_map(|phase| Some((own[phase]? - other[phase]?, phase + 1)))
    }

    /// From their time in the last phase in which they set one, to the time that won qualifying.
    pub(super) fn gap_to_pole(&self, own: &RoundResult) -> Option<Millis> {
        let last = |qualifier| self.times(qualifier).into_iter().flatten().next_back();
        Some(last(own.qualifier?)? - last(self.qualifying.iter().find(|first| first.position == Some(1))?)?)
    }
}

/// Rounds won by the subject, and by the other.
#[derive(Clone, Copy, Default)]
pub(super) struct Score(pub usize, pub usize);

impl AddAssign for Score {
    fn add_assign(&mut self, more: Self) {
        *self = Self(self.0 + more.0, self.1 + more.1);
    }
}

impl Score {
    pub(super) fn total(self) -> usize {
        self.0 + self.1
    }

    fn add(&mut self, order: Ordering) {
        self.0 += usize::from(order.is_lt());
        self.1 += usize::from(order.is_gt());
    }
}

#[derive(Default)]
pub(super) struct HeadToHead {
    pub rounds: usize,
    /// `None` if no round has a qualifying result.
    pub qualifying: Option<Score>,
    /// Over all rounds, and only if one of them has no qualifying result.
    pub grid: Option<Score>,
    /// Races that both started and at least one finished classified.
    pub races: Score,
    pub both_classified: Score,
    pub gaps: Vec<Millis>,
    pub wins: Score,
    pub podiums: Score,
    pub poles: Score,
    /// Races in which they were first and second, either way round.
    pub one_twos: usize,
}

pub(super) fn compare(rounds: &[Round], subject: &Competitor, other: &Competitor) -> HeadToHead {
    let mut record = HeadToHead::default();
    let (mut grid, mut needs_grid) = (Score::default(), false);
    for round in rounds {
        let results = |side: &Competitor, counts: fn(&Finish) -> bool| {
            let own = round.race.results.iter().filter(|finish| side.ran(finish) && counts(finish));
            // A driver has one result in a race, and a constructor one for each car.
            match side.kind {
                Championship::Drivers => own.take(1).count(),
                Championship::Constructors => own.filter(|finish| !finish.took_over).count(),
            }
        };
        let both = |counts| Score(results(subject, counts), results(other, counts));
        record.wins += both(|finish| finish.position == Some(1));
        record.podiums += both(|finish| finish.position.is_some_and(|place| place <= 3));
        record.poles += both(|finish| finish.took_pole);
        let (Some(own), Some(other)) = (round.result_of(subject), round.result_of(other)) else { continue };
        record.rounds += 1;
        let places = [own.finish.position, other.finish.position];
        record.one_twos += usize::from(places.contains(&Some(1)) && places.contains(&Some(2)));
        if let (Some(own_place), Some(other_place)) = (own.qualified, other.qualified) {
            record.qualifying.get_or_insert_default().add(own_place.cmp(&other_place));
            record.gaps.extend(round.gap(&own, &other).map(|(gap, _)| gap));
        }
        if let (Some(own), Some(other)) = (own.grid, other.grid) {
            grid.add(own.cmp(&other));
        }
        needs_grid |= round.lacks_qualifying();
        if own.finish.started() && other.finish.started() {
            let (own, other) = (own.finish.position, other.finish.position);
            let order = own.unwrap_or(u32::MAX).cmp(&other.unwrap_or(u32::MAX));
            record.races.add(order);
            if own.and(other).is_some() {
                record.both_classified.add(order);
            }
        }
    }
    HeadToHead { grid: needs_grid.then_some(grid), ..record }
}

/// The drivers of these results, the most frequent first.
pub(super) fn most_frequent_drivers<'a>(finishes: impl Iterator<Item = &'a Finish>) -> Vec<Competitor> {
    let mut seen: Vec<(&Driver, usize)> = Vec::new();
    for finish in finishes {
        match seen.iter_mut().find(|(driver, _)| driver.id == finish.driver.id) {
            Some((_, times)) => *times += 1,
            None => seen.push((&finish.driver, 1)),
        }
    }
    seen.sort_by_key(|&(_, times)| Reverse(times));
    seen.into_iter().map(|(driver, _)| driver.into()).collect()
}

/// An opponent, and the rounds at which the two are compared.
pub(super) struct Pairing<'a> {
    pub other: Competitor,
    pub rounds: Vec<Round<'a>>,
    /// The constructors for which both drove, if the rounds are only those.
    pub teams: Vec<&'a str>,
}

impl<'a> Pairing<'a> {
    /// Over only the rounds at which two drivers drove for the same constructor.
    pub(super) fn as_teammates(rounds: &[Round<'a>], subject: &Competitor, other: Competitor) -> Self {
        let mut pairing = Self { other, rounds: Vec::new(), teams: Vec::new() };
        for round in rounds {
            let Some(mate) = round.teammates(subject).find(|mate| pairing.other.ran(mate)) else { continue };
            pairing.rounds.push(*round);
            if !pairing.teams.contains(&mate.constructor.name.as_str()) {
                pairing.teams.push(&mate.constructor.name);
            }
        }
        pairing
    }
}

/// Teammates, the most frequent first, each for only the rounds at which they drove for the same constructor.
pub(super) fn teammates<'a>(rounds: &[Round<'a>], subject: &Competitor) -> Vec<Pairing<'a>> {
    let pair = |other| Pairing::as_teammates(rounds, subject, other);
    most_frequent_drivers(rounds.iter().flat_map(|round| round.teammates(subject))).into_iter().map(pair).collect()
}

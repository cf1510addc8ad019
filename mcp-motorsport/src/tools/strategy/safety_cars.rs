//! Who gained and lost places through each safety car or red flag.

use std::ops::RangeInclusive;

use jiff::Timestamp;

use crate::analysis::timing::Timing;
use crate::analysis::timing::neutralisations::{Moment, Neutralised, Period};
use crate::analysis::timing::visits::Purpose;

/// How many laps further off the order is looked for, when some car cannot be placed on the nearest.
const SEARCHED_LAPS: u32 = 2;

/// One period, or several with no racing lap between them.
pub(super) struct Interruption {
    pub causes: Vec<Neutralised>,
    /// The leader's, as race control counts them.
    pub laps: RangeInclusive<u32>,
    /// The laps at whose ends the order is compared.
    pub compared: RangeInclusive<u32>,
    /// Every car that ran throughout, biggest gain first. `None` if the order is unknown.
    pub moves: Option<Vec<Move>>,
}

pub(super) struct Move {
    pub car: u32,
    pub before: usize,
    pub after: usize,
    /// Among the cars that ran throughout, so a place left by a retirement is not one.
    pub gained: isize,
    pub pitted: Option<Pitted>,
}

impl Move {
    pub(super) fn owes_to_retirements(&self) -> bool {
        self.before.cast_signed() - self.after.cast_signed() != self.gained
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pitted {
    During,
    JustBefore,
    JustAfter,
}

impl Pitted {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::During => "during",
            Self::JustBefore => "just before",
            Self::JustAfter => "just after",
        }
    }
}

pub(super) fn interruptions(timing: &Timing) -> Vec<Interruption> {
    let mut found: Vec<Interruption> = Vec::new();
    for next in timing.periods().iter().filter_map(|period| Interruption::of(timing, period)) {
        match found.last_mut().filter(|last| next.compared.start() < last.compared.end()) {
            Some(last) => last.absorb(next),
            None => found.push(next),
        }
    }
    for interruption in &mut found {
        interruption.moves = interruption.widen(timing).map(|()| interruption.compare(timing));
    }
    found
}

impl Interruption {
    /// `None` for a period that began after the flag, or cannot be given a lap.
    fn of(timing: &Timing, period: &Period) -> Option<Self> {
        let (order, distance) = (timing.order(), timing.distance());
        let was_ended = |lap: u32, at: Timestamp| order.after(lap).first().is_some_and(|first| first.at <= at);
        let by_clock = |at| order.laps().find(|&lap| !order.after(lap).is_empty() && !was_ended(lap, at));
        let lap_of = |moment: Moment| moment.lap.or_else(|| by_clock(moment.at));
        let first = lap_of(period.start).filter(|&lap| lap <= distance && !was_ended(distance, period.start.at))?;
        let last = period.end.and_then(lap_of).unwrap_or(distance).clamp(first, distance);

        // A stop shows in the order only once the out-lap is over. A red flag's order is that of the lap to the restart.
        let visits = timing.cars().flat_map(|(_, car)| &car.visits);
        let is_near = |lap: u32| (first.saturating_sub(SEARCHED_LAPS)..=last).contains(&lap);
        let stops =
            visits.filter(|it| it.purpose == Purpose::Stop && it.under == Some(period.cause) && is_near(it.lap));
        let in_laps = stops.map(|stop| stop.lap).chain((period.cause == Neutralised::RedFlag).then_some(first));
        let (from, to) = in_laps.fold((first, last), |(from, to), lap| (from.min(lap), to.max(lap + 1)));
        let compared = from.saturating_sub(1).max(1)..=to.min(distance);
        Some(Self { causes: vec![period.cause], laps: first..=last, compared, moves: None })
    }

    fn absorb(&mut self, next: Self) {
        let both = |one: &RangeInclusive<u32>, other: &RangeInclusive<u32>| {
            *one.start().min(other.start())..=*one.end().max(other.end())
        };
        (self.laps, self.compared) = (both(&self.laps, &next.laps), both(&self.compared, &next.compared));
        self.causes.extend(next.causes);
    }

    /// Moves each end of the comparison outwards to a lap on which every car can be placed.
    fn widen(&mut self, timing: &Timing) -> Option<()> {
        let is_known = |lap: &u32| timing.order().is_complete(*lap) && !timing.order().after(*lap).is_empty();
        let (from, to) = (*self.compared.start(), *self.compared.end());
        let from = (from.saturating_sub(SEARCHED_LAPS)..=from).rfind(is_known)?;
        self.compared = from..=(to.max(from + 1)..=to + SEARCHED_LAPS).find(is_known)?;
        Some(())
    }

    fn compare(&self, timing: &Timing) -> Vec<Move> {
        let field = |lap: &u32| timing.runners(*lap).into_iter().map(|runner| runner.car).collect::<Vec<_>>();
        let (before, after) = (field(self.compared.start()), field(self.compared.end()));
        let throughout: Vec<_> = before.iter().copied().filter(|car| after.contains(car)).collect();
        let place = |cars: &[u32], car| cars.iter().position(|&each| each == car).map(|index| index + 1);
        let change = |(place_after, &car): (usize, &u32)| {
            Some(Move {
                car,
                before: place(&before, car)?,
                after: place_after,
                gained: place(&throughout, car)?.cast_signed() - place_after.cast_signed(),
                pitted: self.pitted(timing, car),
            })
        };
        let mut moves: Vec<_> = (1..).zip(&after).filter_map(change).collect();
        moves.sort_by_key(|moved| -moved.gained);
        moves
    }

    fn pitted(&self, timing: &Timing, car: u32) -> Option<Pitted> {
        let visits = timing.car(car).visits.iter().filter(|visit| self.compared.contains(&visit.lap));
        let when = visits.filter_map(|visit| match visit.purpose {
            Purpose::Stop if visit.under.is_some() => Some(Pitted::During),
            Purpose::Stop if visit.lap <= *self.laps.start() => Some(Pitted::JustBefore),
            Purpose::Stop => Some(Pitted::JustAfter),
            _ => None,
        });
        when.min()
    }

    /// "virtual safety car, then red flag".
    pub(super) fn name(&self) -> String {
        self.causes.iter().map(|cause| cause.name()).collect::<Vec<_>>().join(", then ")
    }
}

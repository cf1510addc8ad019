//! The time that a pit stop lost, against staying out.

use std::collections::BTreeMap;

use jiff::Timestamp;

use crate::analysis::timing::neutralisations::Neutralised;
use crate::analysis::timing::stints::Stint;
use crate::analysis::timing::visits::{Purpose, Visit};
use crate::analysis::timing::{Car, Lap, Timing};
use crate::model::millis::Millis;

/// How many laps either side of a stop show the pace that it broke.
const NEARBY_LAPS: u32 = 3;
/// New tyres are worth less than this. A greater change of pace across a stop is the weather, or damage.
const MOST_CHANGE_PERCENT: i64 = 5;
/// Behind a safety car, cars further apart than this are not driving at one speed.
const NEARBY_CAR: Millis = Millis(15_000);
/// A stop that took this much longer than usual in the lane had a repair or a penalty in it.
const SLOW_STOP: Millis = Millis(4000);
/// A race with fewer stops at speed, such as a sprint, has only those of damaged cars.
const FEWEST_WHILE_RACING: usize = 3;
const FEWEST_WHILE_NEUTRALISED: usize = 2;
/// A safety car saves some of a stop's cost, but leaves more than this share. Any other figure measures the queue.
const LEAST_COST_PERCENT: i64 = 25;

/// What the usual stop of one kind cost.
pub(super) struct Cost {
    pub under: Option<Neutralised>,
    pub loss: Option<Millis>,
    /// How many stops the loss rests on.
    pub measured: usize,
    pub lane: Option<Millis>,
}

pub(super) struct StopCosts {
    /// By car and in-lap.
    pub each: BTreeMap<(u32, u32), Millis>,
    /// Green-flag stops first.
    pub usual: Vec<Cost>,
}

impl StopCosts {
    pub(super) fn new(timing: &Timing) -> Self {
        let visits = timing.cars().flat_map(|(number, car)| car.visits.iter().map(move |visit| (number, visit)));
        let stops: Vec<_> = visits.filter(|(_, visit)| visit.purpose == Purpose::Stop).collect();
        let measure = |&(car, stop): &(u32, &Visit)| {
            let loss = match stop.under {
                None => while_racing(timing.car(car), stop.lap),
                Some(_) => while_neutralised(timing, car, stop.lap),
            };
            Some(((car, stop.lap), loss.filter(|loss| loss.0 > 0)?))
        };
        let each: BTreeMap<_, _> = stops.iter().filter_map(measure).collect();
        let usual = |under: Option<Neutralised>, at_speed: Option<Millis>| {
            let alike = || stops.iter().filter(move |(_, stop)| stop.under == under);
            let lane = Millis::median(alike().filter_map(|(_, stop)| stop.lane));
            let prompt =
                alike().filter(|(_, stop)| stop.lane.zip(lane).is_none_or(|(own, usual)| own - usual < SLOW_STOP));
            let mut losses: Vec<_> = prompt.filter_map(|(car, stop)| each.get(&(*car, stop.lap)).copied()).collect();
            let fewest = if under.is_some() { FEWEST_WHILE_NEUTRALISED } else { FEWEST_WHILE_RACING };
            let is_credible = under.is_none()
                || Millis::median(losses.iter().copied())
                    .zip(at_speed.or(lane))
                    .is_some_and(|(loss, full)| loss < full && loss.0 * 100 > full.0 * LEAST_COST_PERCENT);
            if losses.len() < fewest || !is_credible {
                losses.clear();
            }
            let cost = Cost { under, measured: losses.len(), loss: Millis::median(losses), lane };
            cost.loss.or(cost.lane).map(|_| cost)
        };
        let racing = usual(None, None);
        let at_speed = racing.as_ref().and_then(|cost| cost.loss).or(racing.as_ref().and_then(|cost| cost.lane));
        let neutralised = [Neutralised::SafetyCar, Neutralised::VirtualSafetyCar].map(|it| usual(Some(it), at_speed));
        Self { usual: [racing].into_iter().chain(neutralised).flatten().collect(), each }
    }
}

/// The in-lap less the pace before it, plus the out-lap less the pace after it.
fn while_racing(car: &Car, lap: u32) -> Option<Millis> {
    let (in_lap, out_lap) = (car.lap(lap)?, car.lap(lap + 1)?);
    let is_racing = |lap: &Lap| lap.neutralised.is_none() && !lap.stopped && !lap.from_the_grid;
    let [old, new] = [lap, lap + 1].map(|lap| car.stint_on(lap).is_some_and(Stint::is_wet));
    if !is_racing(in_lap) || !is_racing(out_lap) || in_lap.out_lap || out_lap.in_lap || old != new {
        return None;
    }
    let pace = |first: u32, last: u32| {
        Millis::median((first..=last).filter_map(|lap| car.lap(lap).filter(|lap| lap.is_clean())?.time))
    };
    let (before, after) = (pace(lap.saturating_sub(NEARBY_LAPS), lap)?, pace(lap + 1, lap + 1 + NEARBY_LAPS)?);
    let is_steady = (before - after).abs().0 * 100 <= before.0 * MOST_CHANGE_PERCENT;
    is_steady.then_some(in_lap.time? + out_lap.time? - before - after)
}

/// Against nearby cars that stayed out, over the two sectors that hold the pit lane. By the lap's end the queue has closed up.
fn while_neutralised(timing: &Timing, car: u32, lap: u32) -> Option<Millis> {
    let passage = |number: u32| -> Option<(Timestamp, Millis)> {
        let (car, line) = (timing.car(number), timing.order().crossing(number, lap)?.at);
        let (last, first) = (car.lap(lap)?.sectors[2]?, car.lap(lap + 1)?.sectors[0]?);
        let (start, end) = (Millis(-last.0).after(line)?, first.after(line)?);
        let mut periods = timing.periods().iter().filter(|period| period.cause != Neutralised::RedFlag);
        periods.any(|period| period.covers(start) && period.covers(end)).then_some((start, last + first))
    };
    let (start, own) = passage(car)?;
    let stayed_out = timing.cars().filter(|(_, other)| other.lap(lap).is_some_and(|lap| !lap.in_lap));
    let passages = stayed_out.filter_map(|(other, _)| passage(other));
    let nearby = passages.filter(|(theirs, _)| Millis::between(start, *theirs).abs() <= NEARBY_CAR);
    Some(own - Millis::median(nearby.map(|(_, time)| time))?)
}

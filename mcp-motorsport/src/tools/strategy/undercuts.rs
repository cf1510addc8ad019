//! Stops made just before a rival's, and what they gained.

use super::plan::Plan;
use crate::analysis::timing::Timing;
use crate::analysis::timing::order::Order;
use crate::analysis::timing::pace::Conditions;
use crate::analysis::timing::visits::Visit;
use crate::model::millis::Millis;

/// The furthest behind that a car is taken to be attacking from.
pub(super) const RANGE: Millis = Millis(3000);
/// A rival who stays out longer than this is on another strategy.
pub(super) const LATEST_REPLY: u32 = 5;
const SLOW_STOP: Millis = Millis(2000);

#[derive(Debug)]
pub(super) struct Undercut {
    pub car: u32,
    pub rival: u32,
    pub lap: u32,
    pub rival_lap: u32,
    /// At the start of the in-lap. Positive is behind the rival.
    pub gap_before: Millis,
    /// At the end of the rival's out-lap.
    pub gap_after: Millis,
    /// The part of the gain that came from a shorter time in the pit lane.
    pub gained_in_lane: Option<Millis>,
    pub places_won: i32,
}

impl Undercut {
    pub(super) fn gained(&self) -> Millis {
        self.gap_before - self.gap_after
    }

    /// The difference in lane time, when a slow stop or a penalty made it large.
    pub(super) fn slow_stop(&self) -> Option<Millis> {
        self.gained_in_lane.filter(|gain| gain.abs() > SLOW_STOP)
    }

    pub(super) fn passed(&self) -> bool {
        self.gap_after < Millis(0)
    }
}

pub(super) fn find(plans: &[Plan], order: &Order, timing: &Timing, conditions: &Conditions) -> Vec<Undercut> {
    let race = Race { plans, order, timing, conditions };
    let stops = plans.iter().flat_map(|plan| plan.stops().map(move |stop| (plan, stop)));
    let mut undercuts: Vec<_> =
        stops.flat_map(|(plan, stop)| plans.iter().filter_map(move |rival| race.undercut(plan, stop, rival))).collect();
    undercuts.sort_by_key(|undercut| (undercut.lap, undercut.car, undercut.gap_before));
    undercuts
}

#[derive(Clone, Copy)]
struct Race<'a> {
    plans: &'a [Plan],
    order: &'a Order,
    timing: &'a Timing,
    conditions: &'a Conditions,
}

impl Race<'_> {
    fn undercut(self, plan: &Plan, stop: &Visit, rival: &Plan) -> Option<Undercut> {
        let before = stop.lap - 1;
        let gap_before = self.order.gap(plan.car, rival.car, before).filter(|gap| (1..=RANGE.0).contains(&gap.0))?;
        let reply = rival.stops().find(|reply| reply.lap >= before)?;
        if reply.lap <= stop.lap || reply.lap - stop.lap > LATEST_REPLY {
            return None;
        }
        let after = reply.lap + 1;
        // A safety car, rain or a second visit would decide the gap instead.
        let is_plain = |plan: &Plan| {
            let car = self.timing.car(plan.car);
            let is_racing =
                |lap| self.conditions.is_settled(lap) && car.lap(lap).is_none_or(|lap| lap.neutralised.is_none());
            visits(plan, before, after) == 1 && (stop.lap..=after).all(is_racing)
        };
        (is_plain(plan) && is_plain(rival)).then_some(Undercut {
            car: plan.car,
            rival: rival.car,
            lap: stop.lap,
            rival_lap: reply.lap,
            gap_before,
            gap_after: self.order.gap(plan.car, rival.car, after)?,
            gained_in_lane: reply.lane.zip(stop.lane).map(|(theirs, own)| theirs - own),
            places_won: self.places_won(plan.car, before, after),
        })
    }

    /// Counted among the cars that also stopped once meanwhile, since a place lent to one yet to stop comes back.
    fn places_won(self, car: u32, before: u32, after: u32) -> i32 {
        let stopped = |other: &&Plan| visits(other, before, after) == 1 && visits(other, before + 1, after - 1) == 1;
        let swap = |other: &Plan| {
            let is_behind = |lap| self.order.gap(car, other.car, lap).map(|gap| i32::from(gap > Millis(0)));
            Some(is_behind(before)? - is_behind(after)?)
        };
        self.plans.iter().filter(stopped).filter_map(swap).sum()
    }
}

fn visits(plan: &Plan, first: u32, last: u32) -> usize {
    plan.visits.iter().filter(|visit| (first..=last).contains(&visit.lap)).count()
}

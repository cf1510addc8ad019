//! Where a car ran before and after each of its stops.

use std::collections::BTreeMap;

use super::plan::Plan;
use crate::analysis::timing::order::Order;
use crate::analysis::timing::{Lap, Timing};
use crate::model::millis::Millis;

#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub position: usize,
    /// Behind whoever led that lap. A stoppage has no gaps.
    pub gap: Option<Millis>,
}

/// At the start of the in-lap, and at the end of the out-lap.
pub(super) type Around = [Option<Place>; 2];

pub(super) fn around_stops(plans: &[Plan], order: &Order, timing: &Timing) -> BTreeMap<(u32, u32), Around> {
    let place = |car, lap| {
        let position = order.position(car, lap)?;
        let leader = order.after(lap).first()?.car;
        let stood = [car, leader].iter().any(|&car| timing.car(car).lap(lap).is_some_and(Lap::is_stoppage));
        Some(Place { position, gap: order.gap(car, leader, lap).filter(|_| !stood) })
    };
    let stops = plans.iter().flat_map(|plan| plan.stops().map(|stop| (plan.car, stop.lap)));
    stops.map(|(car, lap)| ((car, lap), [place(car, lap - 1), place(car, lap + 1)])).collect()
}

//! Every car's strategy in one session, as plain values.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::plan::{self, Plan, Run};
use super::safety_cars::{self, Interruption};
use super::stop_cost::StopCosts;
use super::undercuts::{self, Undercut};
use crate::analysis::timing::Timing;
use crate::analysis::timing::pace::{self, Conditions, Fuel};
use crate::analysis::timing::visits::Visit;
use crate::model::millis::Millis;
use crate::model::session_kind::SessionKind;

pub(super) struct Analysis {
    /// In the order of the result.
    pub plans: Vec<Plan>,
    pub undercuts: Vec<Undercut>,
    pub costs: StopCosts,
    pub interruptions: Vec<Interruption>,
    /// By car and in-lap.
    pub places: BTreeMap<(u32, u32), Around>,
    pub conditions: Conditions,
    pub timing: Arc<Timing>,
    /// `None` where nobody runs long enough for pace to mean anything.
    pub fuel: Option<Fuel>,
}

/// One compound, over the whole field.
pub(super) struct Compound<'a> {
    pub name: &'a str,
    pub stints: usize,
    pub longest: u32,
    pub pace: Option<Millis>,
    pub degradation: Option<f64>,
    pub stints_with_degradation: usize,
}

impl Analysis {
    pub(super) fn new(kind: SessionKind, year: u16, timing: Arc<Timing>) -> Self {
        let mut plans = plan::plans(&timing);
        let fuel = Fuel::assumed(kind, year, &timing);
        let conditions = fuel.filter(|_| kind.is_race()).map(|fuel| Conditions::new(&timing, fuel)).unwrap_or_default();
        for plan in &mut plans {
            for run in &mut plan.runs {
                run.pace = pace::of_stint(timing.car(plan.car), &run.stint, fuel, &conditions);
            }
        }
        let undercuts = undercuts::find(&plans, timing.order(), &timing, &conditions);
        let (places, costs) = (around_stops(&plans, &timing), StopCosts::new(&timing));
        let interruptions = if kind.is_race() { safety_cars::interruptions(&timing) } else { Vec::new() };
        Self { plans, undercuts, costs, interruptions, places, conditions, timing, fuel }
    }

    pub(super) fn stops(&self) -> impl Iterator<Item = (u32, &Visit)> {
        self.plans.iter().flat_map(|plan| plan.stops().map(|stop| (plan.car, stop)))
    }

    /// Whether the stints or the laps follow most cars through nine tenths of their race, so that few stops can be missing.
    pub(super) fn is_whole(&self) -> bool {
        let is_followed = |plan: &&Plan| {
            let driven: u32 = plan.runs.iter().map(Run::length).sum();
            let on_known_tyres: u32 =
                plan.runs.iter().filter(|run| run.stint.compound.is_some()).map(Run::length).sum();
            let timed = self.timing.car(plan.car).laps.len();
            timed.max(on_known_tyres as usize) * 10 >= driven as usize * 9
        };
        self.plans.iter().filter(is_followed).count() * 2 >= self.plans.len()
    }

    /// The stops that share the least of a time.
    pub(super) fn quickest(&self, time: impl Fn(&Visit) -> Option<Millis>) -> Option<(Millis, Vec<(u32, &Visit)>)> {
        let least = self.stops().filter_map(|(_, stop)| time(stop)).min()?;
        Some((least, self.stops().filter(|(_, stop)| time(stop) == Some(least)).collect()))
    }

    /// Medians over stints, so that one car's trouble does not colour a compound. The most used comes first.
    pub(super) fn compounds(&self) -> Vec<Compound<'_>> {
        let mut by_name: BTreeMap<&str, Vec<&Run>> = BTreeMap::new();
        for run in self.plans.iter().flat_map(|plan| &plan.runs) {
            if let Some(name) = &run.stint.compound {
                by_name.entry(name).or_default().push(run);
            }
        }
        let compound = |(name, runs): (_, Vec<&Run>)| {
            let slopes: Vec<_> = runs.iter().filter_map(|run| run.pace.degradation.ok()).collect();
            Compound {
                name,
                stints: runs.len(),
                longest: runs.iter().map(|run| run.length()).max().unwrap_or_default(),
                pace: Millis::median(runs.iter().filter_map(|run| run.pace.median)),
                stints_with_degradation: slopes.len(),
                degradation: pace::median(slopes),
            }
        };
        let mut compounds: Vec<_> = by_name.into_iter().map(compound).collect();
        compounds.sort_by_key(|compound| std::cmp::Reverse(compound.stints));
        compounds
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub position: usize,
    /// Behind whoever led that lap. A stoppage has no gaps.
    pub gap: Option<Millis>,
}

/// At the start of the in-lap, and at the end of the out-lap.
pub(super) type Around = [Option<Place>; 2];

/// Where each car ran before and after each of its stops.
fn around_stops(plans: &[Plan], timing: &Timing) -> BTreeMap<(u32, u32), Around> {
    let order = timing.order();
    let place = |car, lap| {
        let position = order.position(car, lap)?;
        let leader = order.after(lap).first()?.car;
        Some(Place { position, gap: timing.gap_on_track(car, leader, lap) })
    };
    let stops = plans.iter().flat_map(|plan| plan.stops().map(|stop| (plan.car, stop.lap)));
    stops.map(|(car, lap)| ((car, lap), [place(car, lap - 1), place(car, lap + 1)])).collect()
}

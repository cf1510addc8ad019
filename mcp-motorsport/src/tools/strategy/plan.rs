//! A car's runs and its visits to the pit lane.

use crate::analysis::timing::pace::Pace;
use crate::analysis::timing::stints::Stint;
use crate::analysis::timing::visits::{Purpose, Visit};
use crate::analysis::timing::{Car, Timing};

#[derive(Debug)]
pub(super) struct Run {
    pub stint: Stint,
    pub pace: Pace,
}

impl Run {
    pub(super) fn length(&self) -> u32 {
        self.stint.laps.end() - self.stint.laps.start() + 1
    }
}

#[derive(Debug)]
pub(super) struct Plan {
    pub car: u32,
    pub position: Option<u32>,
    pub retired: bool,
    pub disqualified: bool,
    /// In a race they cover every lap driven, with no compound where the feed has none.
    pub runs: Vec<Run>,
    pub visits: Vec<Visit>,
    pub missing_laps: Vec<u32>,
}

impl Plan {
    pub(super) fn stops(&self) -> impl Iterator<Item = &Visit> {
        self.visits.iter().filter(|visit| visit.purpose == Purpose::Stop)
    }

    pub(super) fn run_on(&self, lap: u32) -> Option<&Run> {
        self.runs.iter().find(|run| run.stint.laps.contains(&lap))
    }
}

/// The cars that ran, in the order of the result.
pub(super) fn plans(timing: &Timing) -> Vec<Plan> {
    let plan = |(number, car): (u32, &Car)| Plan {
        car: number,
        position: timing.results().iter().find(|row| row.driver_number == number).and_then(|row| row.position),
        retired: car.retired,
        disqualified: car.disqualified,
        runs: car.stints.iter().cloned().map(|stint| Run { stint, pace: Pace::default() }).collect(),
        visits: car.visits.clone(),
        missing_laps: if timing.has_laps() { car.missing_laps() } else { Vec::new() },
    };
    let mut plans: Vec<_> = timing.cars().map(plan).filter(|plan| !plan.runs.is_empty()).collect();
    plans.sort_by_key(|plan| plan.position.unwrap_or(u32::MAX));
    plans
}

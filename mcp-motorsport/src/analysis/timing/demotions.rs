//! Where the result of a race differs from the finish on track.

use super::model::Timing;
use crate::model::millis::Millis;
use crate::sources::openf1::ResultRow;

/// Every time penalty is a multiple of this.
const PENALTY_STEP: i64 = 5000;
/// A crossing of the line is known to better than this.
const CLOCK_ERROR: i64 = 1000;

/// A car whose result is worse than its finish.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Demotion {
    pub car: u32,
    /// The result's time less the time on track. Unknown for a lapped car, which has no time in the result.
    pub added: Option<Millis>,
    /// The cars that it led over the line and is classified behind, nearest first, each with its lead.
    pub dropped_behind: Vec<(u32, Millis)>,
}

/// In the order of the result.
pub(crate) fn demotions(timing: &Timing) -> Vec<Demotion> {
    let order = timing.order();
    let finishers: Vec<_> = timing.results().iter().filter(|row| row.is_finisher()).collect();
    let Some(winner) = finishers.first().filter(|row| row.position == Some(1)) else { return Vec::new() };
    let excess = |row: &ResultRow| {
        let laps = row.number_of_laps.filter(|_| row.number_of_laps == winner.number_of_laps)?;
        let official = if row.position == Some(1) { Millis(0) } else { row.gap()? };
        Some(official - order.gap(row.driver_number, winner.driver_number, laps)?)
    };
    // The winner can have a penalty too, so the cars with the least excess set the baseline.
    let mut excesses: Vec<_> = finishers.iter().filter_map(|row| excess(row)).collect();
    excesses.sort_unstable();
    let baseline = excesses.get(excesses.len() / 4).copied().unwrap_or(Millis(0));

    let demotion = |(index, row): (usize, &&ResultRow)| {
        let added = excess(row).and_then(|excess| as_penalty(excess - baseline));
        let same_lap = finishers[..index].iter().filter(|ahead| ahead.number_of_laps == row.number_of_laps);
        let leads = same_lap.filter_map(|ahead| {
            Some((ahead.driver_number, order.gap(ahead.driver_number, row.driver_number, row.number_of_laps?)?))
        });
        let least_lead = if added.is_some() { 0 } else { CLOCK_ERROR / 2 };
        let mut dropped_behind: Vec<_> = leads.filter(|(_, lead)| lead.0 > least_lead).collect();
        dropped_behind.sort_by_key(|(_, lead)| *lead);
        (added.is_some() || !dropped_behind.is_empty()).then_some(Demotion {
            car: row.driver_number,
            added,
            dropped_behind,
        })
    };
    finishers.iter().enumerate().filter_map(demotion).collect()
}

/// Any other difference is a fault of the clock.
fn as_penalty(excess: Millis) -> Option<Millis> {
    let nearest = (excess.0 + PENALTY_STEP / 2) / PENALTY_STEP * PENALTY_STEP;
    (nearest > 0 && (excess.0 - nearest).abs() < CLOCK_ERROR).then_some(Millis(nearest))
}

impl Demotion {
    /// "the result adds 20 s to Alonso's time on track, which drops the car behind Stroll and Tsunoda".
    pub(crate) fn clause(&self, name: impl Fn(u32) -> String) -> String {
        let who = name(self.car);
        let Some(added) = self.added else {
            let leads = self.dropped_behind.iter();
            let leads = leads.map(|&(car, lead)| format!("{:.1} s ahead of {}", lead.seconds(), name(car)));
            return format!("{who} crossed the line {} but is classified behind", mcp_common::text::list(leads));
        };
        let rivals = mcp_common::text::list(self.dropped_behind.iter().map(|&(car, _)| name(car)));
        let effect = if rivals.is_empty() { rivals } else { format!(", which drops {who} behind {rivals}") };
        format!("the result adds {} s to {who}'s time on track{effect}", added.seconds())
    }
}

//! The lap model from three of its five tables, for questions that the other two cannot change.

use std::sync::Arc;

use futures_util::future::join3;
use mcp_common::Result;

use super::build::{self, Tables};
use super::load::{rows, shortfall};
use super::{Car, Timing};
use crate::openf1::{self, LapRow, OpenF1};
use crate::sessions::Resolved;

/// Each lap of a race with its tyres and marks. The out-laps show the in-laps; who finished is unknown.
pub(crate) async fn single_laps(openf1: &OpenF1, found: &mut Resolved) -> Result<Timing> {
    let scope = found.scope();
    let (laps, control, stints) = join3(openf1.table(scope), openf1.table(scope), openf1.table(scope)).await;
    let laps = essential(laps, found)?;
    found.notes.extend(shortfall(&control, "race control messages", "neutralised and deleted laps are not marked"));
    found.notes.extend(shortfall(&stints, "stints", "tyres are unknown"));
    let tables = Tables { laps: &laps, control: rows(&control), stints: rows(&stints), pits: &[], results: &[] };
    Ok(build::timing(found.session.kind, tables))
}

/// Outside a race, the lap that the result gives as each car's best. No message of race control can unseat that.
/// `None` unless the result singles out such a lap for all of `cars`.
pub(crate) async fn official_laps(openf1: &OpenF1, found: &mut Resolved, cars: &[u32]) -> Result<Option<Timing>> {
    let scope = found.scope();
    let (laps, results, stints) = join3(openf1.table(scope), openf1.table(scope), openf1.table(scope)).await;
    let laps = laps.map_err(|error| found.failed(error))?;
    let tables = Tables { laps: &laps, results: rows(&results), stints: rows(&stints), pits: &[], control: &[] };
    let timing = build::timing(found.session.kind, tables);
    let is_singled_out = |car: &Car| {
        let best = car.best_of(found.phase).and_then(|best| best.lap).filter(|lap| lap.official);
        best.is_some_and(|best| car.laps.iter().filter(|lap| lap.time == best.time).count() == 1)
    };
    if !cars.iter().all(|&car| is_singled_out(timing.car(car))) {
        return Ok(None);
    }
    found.notes.extend(shortfall(&stints, "stints", "tyres are unknown"));
    Ok(Some(timing))
}

/// Who crossed the line when, and who pitted, without tyres or flags.
pub(crate) async fn running_order(openf1: &OpenF1, found: &mut Resolved) -> Result<Timing> {
    let scope = found.scope();
    let (laps, results, pits) = join3(openf1.table(scope), openf1.table(scope), openf1.table(scope)).await;
    let laps = essential(laps, found)?;
    found.notes.extend(shortfall(&results, "result", "a car with no laps may be missed").filter(|_| results.is_err()));
    found.notes.extend(shortfall(&pits, "pit stops", "only out-laps show them").filter(|_| pits.is_err()));
    let tables = Tables { laps: &laps, results: rows(&results), pits: rows(&pits), control: &[], stints: &[] };
    Ok(build::timing(found.session.kind, tables))
}

fn essential(laps: Result<Arc<Vec<LapRow>>>, found: &Resolved) -> Result<Arc<Vec<LapRow>>> {
    let laps = laps.map_err(|error| found.failed(error))?;
    if laps.is_empty() { Err(openf1::has_no("laps", &found.title())) } else { Ok(laps) }
}

//! The lap model from three of its five tables, for a question that the other two cannot change.

use futures_util::future::join3;
use mcp_common::Result;

use crate::analysis::sessions::Resolved;
use crate::analysis::timing::load::{rows, shortfall};
use crate::analysis::timing::{Car, Tables, Timing, build};
use crate::sources::openf1::OpenF1;

/// Outside a race, the lap that the result gives as each car's best. No message of race control can unseat that.
/// `None` unless the result singles out such a lap for all of `cars`.
pub(super) async fn official_laps(openf1: &OpenF1, found: &mut Resolved, cars: &[u32]) -> Result<Option<Timing>> {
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

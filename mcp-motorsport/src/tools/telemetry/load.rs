//! Fetches the lap model, and the car data of a chosen lap.

use std::sync::Arc;

use futures_util::future::join3;
use mcp_common::{FailureCause, Result, ServiceFailure};

use super::analysis::TracedLap;
use super::choice::ChosenLap;
use super::trace::Trace;
use crate::analysis::sessions::ResolvedSession;
use crate::analysis::timing::load::{self, missing_table_note, rows};
use crate::analysis::timing::{Car, Tables, Timing, build};
use crate::sources::openf1::{self, OpenF1};

/// Each lap's car data takes a request, so pit stops and race control are not fetched where they cannot change the laps.
pub(super) async fn timing(
    openf1: &OpenF1,
    found: &mut ResolvedSession,
    cars: &[u32],
    only_best_laps: bool,
) -> Result<Arc<Timing>> {
    if only_best_laps
        && !found.session.kind.is_race()
        && let Some(timing) = official_laps(openf1, found, cars).await?
    {
        return Ok(Arc::new(timing));
    }
    load::timing(openf1, found).await
}

/// The lap model without race control's messages, which cannot change the best lap that the result gives a car.
/// `None` unless the result singles out such a lap for all of `cars`.
async fn official_laps(openf1: &OpenF1, found: &mut ResolvedSession, cars: &[u32]) -> Result<Option<Timing>> {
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
    found.notes.extend(missing_table_note(&stints, "stints", "tyres are unknown"));
    Ok(Some(timing))
}

pub(super) async fn run<'a>(openf1: &OpenF1, found: &ResolvedSession, chosen: ChosenLap<'a>) -> Result<TracedLap<'a>> {
    let samples = openf1.car_data(found.scope(), chosen.driver.number, chosen.start, chosen.time).await;
    let samples = samples.map_err(|error| found.failed(error))?;
    if samples.is_empty() {
        return Err(openf1::has_no(&format!("car data of {}", chosen.label()), &found.title()));
    }
    let trace = Trace::new(samples, chosen.time.seconds()).ok_or_else(|| {
        let problem = format!("has car data that is missing or frozen for over a quarter of {}.", chosen.label());
        let failure = ServiceFailure::new(openf1::NAME, FailureCause::Shape, problem);
        found.failed(failure.with_advice("Ask for another lap.").into())
    })?;
    Ok(TracedLap::new(chosen, trace))
}

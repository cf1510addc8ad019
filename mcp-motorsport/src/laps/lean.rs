//! The lap model of a race or sprint from three of its five tables, for questions that the other two cannot change.

use std::sync::Arc;

use futures_util::future::join3;
use mcp_common::Result;

use super::Timing;
use super::build::{self, Tables};
use super::load::{rows, shortfall};
use crate::openf1::{self, LapRow, OpenF1};
use crate::sessions::Resolved;

/// Each lap with its tyres and marks. The out-laps show the in-laps; who finished is unknown.
pub(crate) async fn single_laps(openf1: &OpenF1, found: &mut Resolved) -> Result<Timing> {
    let scope = found.scope();
    let (laps, control, stints) = join3(openf1.table(scope), openf1.table(scope), openf1.table(scope)).await;
    let laps = essential(laps, found)?;
    found.notes.extend(shortfall(&control, "race control messages", "neutralised and deleted laps are not marked"));
    found.notes.extend(shortfall(&stints, "stints", "tyres are unknown"));
    let tables = Tables { laps: &laps, control: rows(&control), stints: rows(&stints), pits: &[], results: &[] };
    Ok(build::timing(found.session.kind, tables))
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

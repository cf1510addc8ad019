//! Fetches what a strategy is read from. Stints and stops are still worth an answer when there are no laps.

use std::sync::Arc;

use futures_util::future::join4;
use mcp_common::Result;

use super::analysis::Analysis;
use crate::analysis::sessions::ResolvedSession;
use crate::analysis::timing::build;
use crate::analysis::timing::load::{self, missing_table_note};
use crate::sources::openf1::{self, OpenF1};

pub(super) async fn analysis(openf1: &OpenF1, found: &mut ResolvedSession) -> Result<Analysis> {
    let (scope, kind) = (found.scope(), found.session.kind);
    let with_laps = load::timing(openf1, found).await;
    // These are in the cache by now.
    let pits = async { if kind.is_race() { openf1.table(scope).await } else { Ok(Arc::default()) } };
    let (stints, results, control, pits) =
        join4(openf1.table(scope), openf1.table(scope), openf1.table(scope), pits).await;
    let no_laps = Ok(Arc::default());
    let tables = load::tables(&no_laps, &stints, &pits, &results, &control);

    let timing = match with_laps {
        Ok(timing) => timing,
        Err(error) => {
            let timing = build::timing(kind, tables);
            if !timing.has_stints() && tables.pits.is_empty() {
                return Err(error);
            }
            let cause = load::cause(&error);
            found.notes.push(format!(
                "{cause}, so there is no pace, degradation or undercut, and no places through a safety car."
            ));
            found.notes.extend(missing_table_note(&control, "race control messages", "safety cars are unknown"));
            found.notes.extend(missing_table_note(&pits, "pit stops", "stops have no times").filter(|_| pits.is_err()));
            Arc::new(timing)
        }
    };
    if !(timing.has_stints() || kind.is_race()) {
        return Err(stints.map_or_else(|error| found.failed(error), |_| openf1::has_no("stints", &found.title())));
    }
    Ok(Analysis::new(kind, found.meeting.year, timing))
}

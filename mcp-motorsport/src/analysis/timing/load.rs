//! Fetches the tables of the lap model. Only the laps are essential; any other table that fails adds a note.

use std::sync::Arc;

use futures_util::future::join5;
use mcp_common::{Error, Result, text};

use super::model::Tables;
use super::{Timing, build};
use crate::analysis::kept::{Edition, Kept};
use crate::analysis::sessions::ResolvedSession;
use crate::model::session_kind::SessionKind;
use crate::sources::openf1::{self, ControlRow, LapRow, OpenF1, PitRow, ResultRow, StintRow};

static KEPT: Kept<(SessionKind, [Edition; 5]), Timing> = Kept::new();

/// Succeeds without laps where the result of qualifying or practice still gives the times that count.
pub(crate) async fn timing(openf1: &OpenF1, found: &mut ResolvedSession) -> Result<Arc<Timing>> {
    let (scope, kind) = (found.scope(), found.session.kind);
    // Outside a race the pit table only repeats the laps' own out-lap marks.
    let pits = async { if kind.is_race() { openf1.table(scope).await } else { Ok(Arc::default()) } };
    let (laps, results, control, stints, pits) =
        join5(openf1.table(scope), openf1.table(scope), openf1.table(scope), openf1.table(scope), pits).await;

    let editions = [
        Edition::of(laps.as_ref().ok()),
        Edition::of(stints.as_ref().ok()),
        Edition::of(pits.as_ref().ok()),
        Edition::of(results.as_ref().ok()),
        Edition::of(control.as_ref().ok()),
    ];
    let timing =
        KEPT.or_build((kind, editions), || build::timing(kind, tables(&laps, &stints, &pits, &results, &control)));
    if !timing.has_laps() {
        if !timing.has_official_times() {
            return Err(laps.map_or_else(|error| found.failed(error), |_| openf1::has_no("laps", &found.title())));
        }
        found.notes.extend(missing_table_note(&laps, "laps", "there are only the result's lap times, without sectors"));
        return Ok(timing);
    }

    let without_result = if kind.is_qualifying() {
        "phases are unknown and best laps stand in"
    } else {
        "the laps are not checked against it"
    };
    let without_control = "neutralised laps are not marked, and deleted laps may not be";
    found.notes.extend(
        missing_table_note(&results, "result", without_result).filter(|_| results.is_err() || kind.is_qualifying()),
    );
    found.notes.extend(missing_table_note(&control, "race control messages", without_control));
    found.notes.extend(missing_table_note(&stints, "stints", "tyres are unknown"));
    found
        .notes
        .extend(missing_table_note(&pits, "pit stops", "in-laps are inferred from out-laps").filter(|_| pits.is_err()));
    Ok(timing)
}

type Fetched<R> = Result<Arc<Vec<R>>>;

pub(crate) fn tables<'a>(
    laps: &'a Fetched<LapRow>,
    stints: &'a Fetched<StintRow>,
    pits: &'a Fetched<PitRow>,
    results: &'a Fetched<ResultRow>,
    control: &'a Fetched<ControlRow>,
) -> Tables<'a> {
    Tables { laps: rows(laps), stints: rows(stints), pits: rows(pits), results: rows(results), control: rows(control) }
}

pub(crate) fn rows<R>(table: &Fetched<R>) -> &[R] {
    table.as_ref().map_or(&[], |rows| rows)
}

/// A note on a table that is empty or could not be fetched, which says which of the two.
pub(crate) fn missing_table_note<R>(table: &Fetched<R>, what: &str, consequence: &str) -> Option<String> {
    match table {
        Ok(rows) if rows.is_empty() => Some(format!("OpenF1 has no {what} for this session, so {consequence}.")),
        Ok(_) => None,
        Err(error) => Some(format!("The session's {what} could not be fetched ({}), so {consequence}.", cause(error))),
    }
}

/// What went wrong, as a clause: without the advice, which is for a call that failed outright.
pub(crate) fn cause(error: &Error) -> String {
    let problem =
        error.service_failure().map_or_else(|| error.to_string(), |it| format!("{} {}", it.service, it.problem));
    text::truncate(problem.trim_end_matches('.'), 120).into_owned()
}

//! Fetches a story's tables. Each tells a part of it, so any one of them may be missing.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures_util::future::{join, join3};
use mcp_common::Result;

use super::facts::{Facts, MOST_LAPS};
use crate::analysis::sessions::{self, Field, ResolvedSession};
use crate::analysis::timing::clock::Clock;
use crate::analysis::timing::demotions::demotions;
use crate::analysis::timing::load::{missing_table_note, rows, tables};
use crate::analysis::timing::{Timing, build};
use crate::sources::openf1::{self, OpenF1, RadioRow, Row, Scope, WeatherRow};

async fn table_in<R: Row>(openf1: &OpenF1, scope: Option<Scope>) -> Result<Arc<Vec<R>>> {
    match scope {
        Some(scope) => openf1.table(scope).await,
        None => Ok(Arc::default()),
    }
}

/// One driver's race goes without the weather if every car ran dry-weather tyres, which saves a request.
pub(super) async fn facts(
    openf1: &OpenF1,
    found: &mut ResolvedSession,
    field: Field,
    car: Option<u32>,
) -> Result<Facts> {
    let (scope, kind) = (found.scope(), found.session.kind);
    let is_race = kind.is_race();
    let race = is_race.then_some(scope);
    let ((laps, results, control), (grid, (stints, pits))) = join(
        join3(openf1.table(scope), openf1.table(scope), openf1.table(scope)),
        join(sessions::grid(openf1, found), join(table_in(openf1, race), table_in(openf1, race))),
    )
    .await;
    let tables = tables(&laps, &stints, &pits, &results, &control);
    let timing = build::timing(kind, tables);
    let on_slicks = car.is_some() && is_race && all_on_slicks(&timing);
    let weather = table_in::<WeatherRow>(openf1, (!on_slicks).then_some(scope)).await;
    if tables.laps.is_empty() && tables.results.is_empty() && tables.control.is_empty() {
        let failure = results.and(control).and(laps).err().map(|error| found.failed(error));
        return Err(failure.unwrap_or_else(|| openf1::has_no("result, laps or messages", &found.title())));
    }

    let without_laps = if is_race { "lead changes and positions are unknown" } else { "events have no lap or phase" };
    found.notes.extend(
        [
            missing_table_note(&results, "result", "who finished where is unknown"),
            missing_table_note(
                &control,
                "race control messages",
                "flags, safety cars, penalties and deleted laps are unknown",
            ),
            missing_table_note(&laps, "laps", without_laps),
            missing_table_note(&weather, "weather", "rain is unknown").filter(|_| !on_slicks),
            missing_table_note(&grid, "starting grid", "places gained are unknown").filter(|_| is_race),
            missing_table_note(&stints, "stints", "tyres are unknown").filter(|_| is_race && car.is_some()),
            missing_table_note(&pits, "pit stops", "in-laps are inferred from out-laps").filter(|_| pits.is_err()),
        ]
        .into_iter()
        .flatten(),
    );

    let (mut control, mut weather) = (tables.control.to_vec(), rows(&weather).to_vec());
    control.sort_by_key(|row| row.date);
    weather.sort_by_key(|row| row.date);
    Ok(Facts {
        kind,
        field,
        clock: Clock::new((found.session.start, found.session.end), &timing, &control),
        positions: if is_race { positions(&timing) } else { BTreeMap::new() },
        grid: sessions::slots(rows(&grid)),
        demotions: if is_race { demotions(&timing) } else { Vec::new() },
        timing,
        control,
        weather,
    })
}

/// Whether every set of every car is known to be a dry-weather one.
fn all_on_slicks(timing: &Timing) -> bool {
    let mut sets = timing.cars().flat_map(|(_, car)| &car.stints);
    timing.has_stints() && sets.all(|set| set.compound.is_some() && !set.is_wet())
}

/// A lap on which a car cannot be placed is left out, since everyone behind it would seem to gain.
fn positions(timing: &Timing) -> BTreeMap<u32, BTreeMap<u32, u32>> {
    let order = timing.order();
    let mut positions: BTreeMap<u32, BTreeMap<u32, u32>> = BTreeMap::new();
    for lap in (1..=order.last_lap().min(MOST_LAPS)).filter(|&lap| order.is_complete(lap)) {
        for (position, crossing) in (1..).zip(order.after(lap)) {
            positions.entry(crossing.car).or_default().insert(lap, position);
        }
    }
    positions
}

pub(super) async fn radio(openf1: &OpenF1, found: &mut ResolvedSession) -> Vec<RadioRow> {
    let radio = openf1.table(found.scope()).await;
    found.notes.extend(missing_table_note(&radio, "team radio", "there are no clips"));
    rows(&radio).to_vec()
}

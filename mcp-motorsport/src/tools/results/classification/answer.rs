//! The answer of `get_results`.

use mcp_common::{Answer, Table, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::summary::findings;
use crate::analysis::classification::{Classification, Entry, Exit, Gap, shared_places};
use crate::model::millis::Millis;
use crate::model::race::Outcome;

/// Until then, fractions came from shared drives and shared fastest laps.
const FIRST_YEAR_OF_WHOLE_POINTS: u16 = 1960;

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Results {
    year: u16,
    round: Option<u32>,
    session: String,
    winner_time_s: Option<f64>,
    /// A race or a sprint.
    race: Table<RaceRow>,
    qualifying: Table<QualifyingRow>,
    practice: Table<PracticeRow>,
    deleted_laps: Table<DeletedRow>,
}

#[derive(Serialize, JsonSchema)]
struct Placed {
    position: Option<u32>,
    driver: String,
    driver_number: Option<u32>,
    team: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct RaceRow {
    #[serde(flatten)]
    placed: Placed,
    grid: Option<u32>,
    laps: Option<u32>,
    gap_s: Option<f64>,
    laps_behind: Option<u32>,
    status: String,
    points: Option<f64>,
    best_lap_s: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
struct QualifyingRow {
    #[serde(flatten)]
    placed: Placed,
    q1_s: Option<f64>,
    q2_s: Option<f64>,
    q3_s: Option<f64>,
    /// The phase in which they missed the cut.
    out_in: Option<String>,
    gap_s: Option<f64>,
    grid: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
struct PracticeRow {
    #[serde(flatten)]
    placed: Placed,
    best_lap_s: Option<f64>,
    gap_s: Option<f64>,
    laps: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
struct DeletedRow {
    driver: String,
    time_s: f64,
}

fn placed(entry: &Entry) -> Placed {
    Placed {
        position: entry.position,
        driver: entry.name.clone(),
        driver_number: entry.number,
        team: entry.team.clone(),
    }
}

fn race_row(result: &Classification, entry: &Entry) -> RaceRow {
    let gap = result.race_gap(entry);
    let cause = entry.cause.as_ref().map(|cause| format!(" ({cause})")).unwrap_or_default();
    RaceRow {
        placed: placed(entry),
        grid: entry.grid,
        laps: entry.laps,
        gap_s: if let Some(Gap::Time(time)) = gap { Some(time.seconds()) } else { None },
        laps_behind: if let Some(Gap::Laps(laps)) = gap { Some(laps) } else { None },
        status: format!("{}{cause}", entry.outcome.name()),
        points: entry.points,
        best_lap_s: entry.best_lap.map(|best| best.time.seconds()),
    }
}

pub(super) fn answer(
    result: &Classification,
    asked: &[&Entry],
    phase: Option<usize>,
    notes: Vec<String>,
) -> Answer<Results> {
    let entries = result.entries.iter();
    let time = |entry: &Entry, phase| entry.time(phase).map(Millis::seconds);
    let gap = |entry| result.lap_gap(entry).map(Millis::seconds);
    let mut data =
        Results { year: result.year, round: result.round, session: result.kind.to_string(), ..Results::default() };
    if result.kind.is_race() {
        data.winner_time_s = result.placed(1).first().and_then(|winner| time(winner, 0));
        data.race = entries.map(|entry| race_row(result, entry)).collect();
    } else if result.kind.is_qualifying() {
        let row = |entry| {
            let [q1_s, q2_s, q3_s] = [0, 1, 2].map(|phase| time(entry, phase));
            let out_in = match result.exit(entry) {
                Some(Exit::Missed { next, .. }) => result.kind.phase_name(next - 1),
                _ => None,
            };
            QualifyingRow { placed: placed(entry), q1_s, q2_s, q3_s, out_in, gap_s: gap(entry), grid: entry.grid }
        };
        data.qualifying = entries.map(row).collect();
    } else {
        let row = |entry| PracticeRow {
            placed: placed(entry),
            best_lap_s: time(entry, 0),
            gap_s: gap(entry),
            laps: entry.laps,
        };
        data.practice = entries.map(row).collect();
    }
    let deleted = result.deleted.iter().map(|&(car, time)| {
        let entry = result.entries.iter().find(|entry| entry.number == Some(car));
        DeletedRow {
            driver: entry.map_or_else(|| format!("Car {car}"), |entry| entry.name.clone()),
            time_s: time.seconds(),
        }
    });
    data.deleted_laps = deleted.collect();
    Answer::told(findings(result, asked, phase), data)
        .notes(notes)
        .notes(result.absence())
        .notes(duplicates(result))
        .notes(caveats(result))
        .notes(untimed(result))
}

/// Drivers who shared a car rightly share its position.
fn duplicates(result: &Classification) -> Option<String> {
    let entries = &result.entries;
    let cars = entries
        .iter()
        .enumerate()
        .filter(|&(index, entry)| !entries[..index].iter().any(|it| it.shares_car_with(entry)));
    shared_places(cars.filter_map(|(_, entry)| Some((entry.position?, entry.name.clone()))))
}

fn untimed(result: &Classification) -> Option<String> {
    let cases = result.entries.iter().filter_map(|entry| match result.exit(entry)? {
        Exit::NoTime { next } => Some(format!("{} in {}", entry.name, result.kind.phase_name(next)?)),
        Exit::Missed { .. } => None,
    });
    let cases = Some(text::list(cases)).filter(|cases| !cases.is_empty())?;
    Some(format!("Got through but set no time, and so have no gap: {cases}."))
}

fn caveats(result: &Classification) -> Vec<String> {
    let any = |test: &dyn Fn(&Entry) -> bool| result.entries.iter().any(test);
    let (race, qualifying) = (result.kind.is_race(), result.kind.is_qualifying());
    let fractional = any(&|entry| entry.points.is_some_and(|points| points.fract() > 0.0));
    let notes = [
        (
            any(&|entry| result.entries.iter().any(|other| other.shares_car_with(entry))),
            "Drivers who shared a car each have a row, with that car's position, grid place and laps.",
        ),
        (fractional && result.year >= FIRST_YEAR_OF_WHOLE_POINTS, "Half points were awarded."),
        (any(&|entry| entry.grid == Some(0)), "Grid 0 is a start from the pit lane."),
        (race && result.fastest_lap().is_none(), "The source has no fastest lap for this race."),
        (race && !any(&|entry| entry.grid.is_some()), "The grid could not be had."),
        (qualifying && !any(&|entry| entry.grid.is_some()), "The grid could not be had; penalties can change it."),
        (result.is_aggregate(), "The order is by q1_s and q2_s added together."),
        (
            qualifying && !result.is_aggregate() && any(&|entry| entry.time(1).is_some()),
            "gap_s is to the quickest time of that driver's last phase, so to pole only for those in the final one.",
        ),
    ];
    let disqualified = result.entries.iter().filter(|entry| !race && entry.outcome == Outcome::Disqualified);
    let notes = notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned());
    notes.chain(disqualified.map(|entry| format!("{} was disqualified.", entry.name))).collect()
}

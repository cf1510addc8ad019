//! The answer of `get_lap_times`.

use mcp_common::{Answer, Table, text};
use schemars::JsonSchema;
use serde::Serialize;

use crate::analysis::sessions::{Driver, ResolvedSession};
use crate::analysis::timing::{Car, Dropped, Lap, Part, Timing, caveats, describe, laps_where, stops_and_stints};
use crate::model::millis::Millis;
use crate::model::session_kind::SessionKind;
use crate::tools::sessions::Entrant;

#[derive(Serialize, JsonSchema)]
pub(super) struct LapTimes {
    pub session_key: Option<u32>,
    pub driver: Entrant,
    pub bests: Table<BestRow>,
    pub laps: Table<LapTimeRow>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct BestRow {
    pub part: String,
    pub time_s: f64,
    pub lap: Option<u32>,
}

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct LapTimeRow {
    pub lap: u32,
    pub time_s: Option<f64>,
    pub sector_1_s: Option<f64>,
    pub sector_2_s: Option<f64>,
    pub sector_3_s: Option<f64>,
    pub compound: Option<String>,
    pub tyre_age_laps: Option<u32>,
    pub phase: Option<String>,
    pub marks: Option<String>,
    /// Races only: on track at the end of the lap.
    pub position: Option<usize>,
}

pub(super) fn answer(found: &ResolvedSession, timing: &Timing, driver: &Driver) -> Answer<LapTimes> {
    let (kind, car) = (found.session.kind, timing.car(driver.number));
    let best = |part| if part == Part::Lap { car.best_lap() } else { car.best(part) };
    let bests = Part::ALL.into_iter().filter_map(|part| {
        let best = best(part)?;
        Some(BestRow { part: part.key(), time_s: best.time.seconds(), lap: best.lap.map(|lap| lap.number) })
    });
    let order = kind.is_race().then(|| timing.order());
    let position = |lap: &Lap| order?.position(driver.number, lap.number);
    let data = LapTimes {
        session_key: Some(found.session.key),
        driver: driver.into(),
        bests: bests.collect(),
        laps: car.laps.iter().map(|lap| row(lap, car, kind, position(lap))).collect(),
    };
    let no_tyre = laps_where(car, |lap| car.compound_on(lap.number).is_none()).filter(|_| timing.has_stints());
    let has_used_set = car.stints.iter().any(|stint| stint.age_at_start > Some(0));
    let has_garage_time = !kind.is_race() && car.laps.iter().any(|lap| lap.stopped);
    Answer::told(findings(found, timing, car, &driver.surname), data)
        .notes(found.notes.clone())
        .notes(caveats(timing, car, &driver.surname, kind.is_race()))
        .notes(has_used_set.then(|| {
            "tyre_age_laps is the set's age as the lap began: a new set starts at 0, a used one higher.".to_owned()
        }))
        .notes(no_tyre.map(|laps| format!("OpenF1 has no tyre compound for {laps}.")))
        .notes(
            has_garage_time.then(|| "The times of in-laps and out-laps can include the wait in the garage.".to_owned()),
        )
}

fn row(lap: &Lap, car: &Car, kind: SessionKind, position: Option<usize>) -> LapTimeRow {
    let neutralised = lap.neutralised.map(|cause| format!("neutralised ({})", cause.name()));
    let marks = [
        lap.out_lap.then_some("out-lap"),
        lap.in_lap.then_some("in-lap"),
        neutralised.as_deref(),
        lap.deleted.then_some("deleted"),
        (lap.stopped && kind.is_race()).then_some("stopped"),
        lap.unfinished.then_some("unfinished"),
        lap.dropped.map(|dropped| if dropped == Dropped::Time { "faulty time" } else { "faulty sectors" }),
    ];
    let marks: Vec<_> = marks.into_iter().flatten().collect();
    let [sector_1_s, sector_2_s, sector_3_s] = lap.sectors.map(|time| time.map(Millis::seconds));
    LapTimeRow {
        lap: lap.number,
        time_s: lap.time.map(Millis::seconds),
        sector_1_s,
        sector_2_s,
        sector_3_s,
        compound: car.compound_on(lap.number).map(String::from),
        tyre_age_laps: car.stint_on(lap.number).and_then(|stint| stint.age_on(lap.number)),
        phase: lap.phase.and_then(|phase| kind.phase_name(phase)),
        marks: (!marks.is_empty()).then(|| marks.join(", ")),
        position,
    }
}

fn findings(found: &ResolvedSession, timing: &Timing, car: &Car, name: &str) -> Vec<String> {
    let (title, kind) = (found.title(), found.session.kind);
    let Some(best) = car.best_lap() else {
        return vec![match car.laps.len() {
            0 => format!("OpenF1 has no laps for {name} in the {title}."),
            laps => format!(
                "{name} has {} on record in the {title}, and no flying lap that counts.",
                text::count(laps, "lap")
            ),
        }];
    };
    let phase = best.phase.and_then(|phase| kind.phase_name(phase));
    let mut sentences = vec![format!("{name}'s best lap in the {title} was {}.", describe(best, car, phase))];

    let phases = (0..car.official_times.len())
        .filter_map(|phase| Some(format!("{} {}", kind.phase_name(phase)?, car.official_lap(phase)?.time)));
    let phases: Vec<_> = phases.collect();
    if phases.len() > 1 {
        sentences.push(format!("By phase: {}.", phases.join(", ")));
    }
    if let [Some(first), Some(second), Some(third)] = [0, 1, 2].map(|index| car.best(Part::Sector(index))) {
        sentences.push(format!("Best sectors: {}, {} and {}.", first.time, second.time, third.time));
    }
    if !car.laps.is_empty() {
        sentences.extend(stops_and_stints(car, kind.is_race()));
    }
    if timing.has_laps() {
        let deleted = laps_where(car, |lap| lap.deleted).map(|laps| format!("; deleted: {laps}"));
        let completed = car.laps.iter().filter(|lap| !lap.unfinished).count();
        let unfinished = if completed < car.laps.len() { " and an unfinished one" } else { "" };
        sentences.push(format!(
            "{}{unfinished} on record{}.",
            text::count(completed, "lap"),
            deleted.unwrap_or_default()
        ));
    }
    sentences
}

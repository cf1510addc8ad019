//! Rankings by each driver's single best: lap, sector, ideal lap and top speed.

use std::cmp::Reverse;

use mcp_common::{Answer, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::answer::{RankedField, Rows, TimingSheet, Wording, rows};
use super::measures::{self, Ranked, Speed};
use super::notes;
use crate::analysis::timing::{Part, Timed, describe};
use crate::model::millis::Millis;

#[derive(Serialize, JsonSchema)]
pub(super) struct BestTime {
    time_s: f64,
    gap_s: f64,
    lap: Option<u32>,
    phase: Option<String>,
    compound: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct BestLap {
    #[serde(flatten)]
    lap: BestTime,
    best_sector_1_s: Option<f64>,
    best_sector_2_s: Option<f64>,
    best_sector_3_s: Option<f64>,
    ideal_lap_s: Option<f64>,
    top_speed_kmh: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
#[expect(clippy::struct_field_names, reason = "units are in names")]
pub(super) struct IdealLap {
    ideal_lap_s: f64,
    gap_s: f64,
    best_lap_s: Option<f64>,
    left_on_track_s: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct SpeedFigures {
    top_speed_kmh: u32,
    lap: u32,
    measured_at: &'static str,
    speed_trap_kmh: Option<u32>,
    speed_trap_lap: Option<u32>,
}

fn set_on(sheet: &TimingSheet, it: &Ranked<Timed>, best: &Timed) -> BestTime {
    let lap = it.value.lap.map(|lap| lap.number);
    BestTime {
        time_s: it.value.time.seconds(),
        gap_s: (it.value.time - best.time).seconds(),
        lap,
        phase: sheet.phase_name(it.value.phase),
        compound: lap.and_then(|lap| sheet.car(it.car).compound_on(lap)).map(String::from),
    }
}

fn timed(
    sheet: &TimingSheet,
    ranked: &[Ranked<Timed>],
    [superlative, basis]: [&str; 2],
    more: Vec<String>,
    rows: Rows,
) -> Answer<RankedField> {
    let wording = Wording {
        superlative,
        basis,
        lacking: "no time that counts",
        value: &|it: &Ranked<Timed>| describe(it.value, sheet.car(it.car), sheet.phase_name(it.value.phase)),
        margin: Some(&|best, other| (other.time - best.time).in_words()),
        more,
    };
    sheet.answer(ranked, wording, rows).notes(notes::faulty_times(sheet)).notes(notes::unknown_sectors(sheet))
}

pub(super) fn best_laps(sheet: &TimingSheet) -> Answer<RankedField> {
    let ranked = sheet.rank(|_, car| car.best_lap(), |best| best.time);
    let table = rows(sheet, &ranked, |it, best| {
        let car = sheet.car(it.car);
        let [best_sector_1_s, best_sector_2_s, best_sector_3_s] =
            [0, 1, 2].map(|sector| Some(car.best(Part::Sector(sector))?.time.seconds()));
        BestLap {
            lap: set_on(sheet, it, best),
            best_sector_1_s,
            best_sector_2_s,
            best_sector_3_s,
            ideal_lap_s: measures::ideal_lap(car).map(Millis::seconds),
            top_speed_kmh: measures::top_speed(car).map(|speed| speed.kmh),
        }
    });
    let basis = if sheet.found.session.kind.is_qualifying() && sheet.found.phase.is_none() {
        "Best lap of any phase, so not the classification. Sectors and top speed are each driver's best of any lap."
    } else {
        "Best lap that was not deleted. Sectors and top speed are each driver's best of any lap."
    };
    // Rain can make the last phase the slowest.
    let last_phase = sheet.rank(|_, car| car.official_lap(2), |lap| lap.time);
    let elsewhere =
        last_phase.first().filter(|top| ranked.first().is_some_and(|best| best.value.time < top.value.time));
    let more = elsewhere
        .map(|top| format!("The last phase was slower, and {} led it with {}.", sheet.name(top.car), top.value.time));
    timed(sheet, &ranked, ["fastest lap", basis], Vec::from_iter(more), Rows::BestLaps(table))
        .notes(notes::deletions(sheet))
}

pub(super) fn sector(sheet: &TimingSheet, index: usize) -> Answer<RankedField> {
    let ranked = sheet.rank(|_, car| car.best(Part::Sector(index)), |best| best.time);
    let table = rows(sheet, &ranked, |it, best| set_on(sheet, it, best));
    let basis = "Each driver's best time for the sector, from any lap that was not deleted.";
    timed(sheet, &ranked, [&format!("fastest sector {}", index + 1), basis], Vec::new(), Rows::Sector(table))
}

pub(super) fn ideal_laps(sheet: &TimingSheet) -> Answer<RankedField> {
    let ranked = sheet.rank(|_, car| measures::ideal_lap(car), |&ideal| ideal);
    let best_lap = |car| Some(sheet.car(car).best_lap()?.time);
    let table = rows(sheet, &ranked, |it, &best| IdealLap {
        ideal_lap_s: it.value.seconds(),
        gap_s: (it.value - best).seconds(),
        best_lap_s: best_lap(it.car).map(Millis::seconds),
        left_on_track_s: best_lap(it.car).map(|lap| (lap - it.value).seconds()),
    });
    let best_sector = |index| sheet.cars.values().filter_map(|car| Some(car.best(Part::Sector(index))?.time)).min();
    let ultimate: Option<Millis> = (0..3).map(best_sector).sum();
    let wording = Wording {
        superlative: "best ideal lap",
        basis: "The sum of each driver's best three sectors, from any laps that were not deleted.",
        lacking: "no full set of best sectors",
        value: &|it: &Ranked<Millis>| match best_lap(it.car) {
            Some(lap) => format!("{} (best real lap {lap})", it.value),
            None => it.value.to_string(),
        },
        margin: Some(&|&best, &other| (other - best).in_words()),
        more: Vec::from_iter(ultimate.map(|lap| format!("The whole field's best sectors add up to {lap}."))),
    };
    sheet
        .answer(&ranked, wording, Rows::IdealLaps(table))
        .notes(notes::faulty_times(sheet))
        .notes(notes::unknown_sectors(sheet))
}

pub(super) fn top_speeds(sheet: &TimingSheet) -> Answer<RankedField> {
    let ranked = sheet.rank(|_, car| measures::top_speed(car), |speed| Reverse(speed.kmh));
    let table = rows(sheet, &ranked, |it, _| {
        let (Speed { kmh, lap, point }, trap) = (it.value, measures::trap_speed(sheet.car(it.car)));
        let (speed_trap_kmh, speed_trap_lap) = trap.map(|trap| (trap.kmh, trap.lap)).unzip();
        SpeedFigures { top_speed_kmh: kmh, lap, measured_at: point, speed_trap_kmh, speed_trap_lap }
    });
    let traps = sheet.rank(|_, car| measures::trap_speed(car), |speed| Reverse(speed.kmh));
    let slower_trap = traps.first().filter(|trap| ranked.first().is_some_and(|top| top.value.kmh > trap.value.kmh));
    let more = slower_trap.map(|trap| {
        let leaders = traps.iter().take_while(|it| it.rank == 1);
        let leaders = text::list(leaders.map(|it| format!("{} on lap {}", sheet.name(it.car), it.value.lap)));
        format!("At the speed trap itself the best was {} km/h, by {leaders}.", trap.value.kmh)
    });
    let wording = Wording {
        superlative: "highest top speed",
        basis: "The highest reading at the speed trap or the end of sector 1 or 2. OpenF1 lacks some readings, a car may be \
                faster between those points, and a tow counts.",
        lacking: "no speed reading",
        value: &|it: &Ranked<Speed>| format!("{} km/h (lap {}, {})", it.value.kmh, it.value.lap, it.value.point),
        margin: Some(&|best, other| format!("{} km/h", best.kmh - other.kmh)),
        more: Vec::from_iter(more),
    };
    sheet.answer(&ranked, wording, Rows::TopSpeeds(table))
}

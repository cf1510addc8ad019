//! Each measure's rows and words.

use std::cmp::Reverse;

use mcp_common::{Answer, Table, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::answer::{RankedField, Sheet, Wording};
use super::measures::{self, Pace, Ranked, Speed};
use super::places::{self, Pass, Start};
use super::{notes, strategies};
use crate::laps::order::Order;
use crate::laps::{Car, FEWEST_CLEAN_LAPS, Part, Timed, describe};
use crate::millis::Millis;
use crate::sessions::Grid;

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Rows {
    BestLaps(Table<Row<BestLap>>),
    Sector(Table<Row<SetOn>>),
    IdealLaps(Table<Row<Potential>>),
    TopSpeeds(Table<Row<Fastest>>),
    Pace(Table<Row<Typical>>),
    Overtakes(Table<Row<PassCount>>),
    Starts(Table<Row<FirstLap>>),
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Row<T> {
    rank: usize,
    driver: String,
    #[serde(flatten)]
    figures: T,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct SetOn {
    time_s: f64,
    gap_s: f64,
    lap: Option<u32>,
    phase: Option<String>,
    compound: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct BestLap {
    #[serde(flatten)]
    lap: SetOn,
    best_sector_1_s: Option<f64>,
    best_sector_2_s: Option<f64>,
    best_sector_3_s: Option<f64>,
    ideal_lap_s: Option<f64>,
    top_speed_kmh: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
#[expect(clippy::struct_field_names, reason = "units are in names")]
pub(super) struct Potential {
    ideal_lap_s: f64,
    gap_s: f64,
    best_lap_s: Option<f64>,
    left_on_track_s: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Fastest {
    top_speed_kmh: u32,
    lap: u32,
    measured_at: &'static str,
    speed_trap_kmh: Option<u32>,
    speed_trap_lap: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Typical {
    median_lap_s: f64,
    gap_s: f64,
    laps: usize,
    /// The middle one of those laps: a later one had less fuel.
    middle_lap: u32,
    compounds: Option<String>,
    stops: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct PassCount {
    overtakes: usize,
    times_overtaken: usize,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct FirstLap {
    places_gained: isize,
    grid: usize,
    after_lap_1: usize,
    pitted: bool,
}

/// `figures` is given each entry and the best one.
fn rows<T, F>(sheet: &Sheet, ranked: &[Ranked<T>], figures: impl Fn(&Ranked<T>, &T) -> F) -> Table<Row<F>> {
    let row =
        |it: &Ranked<T>| Row { rank: it.rank, driver: sheet.name(it.car), figures: figures(it, &ranked[0].value) };
    ranked.iter().map(row).collect()
}

fn seconds(gap: Millis) -> String {
    format!("{:.3} s", gap.seconds())
}

fn set_on(sheet: &Sheet, it: &Ranked<Timed>, best: &Timed) -> SetOn {
    let lap = it.value.lap.map(|lap| lap.number);
    SetOn {
        time_s: it.value.time.seconds(),
        gap_s: (it.value.time - best.time).seconds(),
        lap,
        phase: sheet.phase_name(it.value.phase),
        compound: lap.and_then(|lap| sheet.car(it.car).compound_on(lap)).map(String::from),
    }
}

fn timed(
    sheet: &Sheet,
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
        margin: Some(&|best, other| seconds(other.time - best.time)),
        more,
    };
    sheet.answer(ranked, wording, rows).notes(notes::faulty_times(sheet)).notes(notes::unknown_sectors(sheet))
}

pub(super) fn best_laps(sheet: &Sheet) -> Answer<RankedField> {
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

pub(super) fn sector(sheet: &Sheet, index: usize) -> Answer<RankedField> {
    let ranked = sheet.rank(|_, car| car.best(Part::Sector(index)), |best| best.time);
    let table = rows(sheet, &ranked, |it, best| set_on(sheet, it, best));
    let basis = "Each driver's best time for the sector, from any lap that was not deleted.";
    timed(sheet, &ranked, [&format!("fastest sector {}", index + 1), basis], Vec::new(), Rows::Sector(table))
}

pub(super) fn ideal_laps(sheet: &Sheet) -> Answer<RankedField> {
    let ranked = sheet.rank(|_, car| measures::ideal_lap(car), |&ideal| ideal);
    let best_lap = |car| Some(sheet.car(car).best_lap()?.time);
    let table = rows(sheet, &ranked, |it, &best| Potential {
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
        margin: Some(&|&best, &other| seconds(other - best)),
        more: Vec::from_iter(ultimate.map(|lap| format!("The whole field's best sectors add up to {lap}."))),
    };
    sheet
        .answer(&ranked, wording, Rows::IdealLaps(table))
        .notes(notes::faulty_times(sheet))
        .notes(notes::unknown_sectors(sheet))
}

pub(super) fn top_speeds(sheet: &Sheet) -> Answer<RankedField> {
    let ranked = sheet.rank(|_, car| measures::top_speed(car), |speed| Reverse(speed.kmh));
    let table = rows(sheet, &ranked, |it, _| {
        let (Speed { kmh, lap, point }, trap) = (it.value, measures::trap_speed(sheet.car(it.car)));
        let (speed_trap_kmh, speed_trap_lap) = trap.map(|trap| (trap.kmh, trap.lap)).unzip();
        Fastest { top_speed_kmh: kmh, lap, measured_at: point, speed_trap_kmh, speed_trap_lap }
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

/// A few laps late in a race, on little fuel, can top the table.
fn thin_lead(sheet: &Sheet, ranked: &[Ranked<Pace>]) -> Option<String> {
    let most = ranked.iter().map(|it| it.value.laps.len()).max().filter(|_| sheet.found.session.kind.is_race())?;
    let enough = most.div_ceil(2);
    let leader = ranked.first().filter(|it| it.value.laps.len() < enough)?;
    let solid = ranked.iter().find(|it| it.value.laps.len() >= enough)?;
    Some(format!(
        "{}'s few laps centre on lap {}, so fuel or conditions may flatter them: of drivers with {enough} or more, {} was quickest.",
        sheet.name(leader.car),
        leader.value.middle_lap(),
        sheet.name(solid.car)
    ))
}

/// `laps` names the laps that count, as "clean laps".
fn pace(
    sheet: &Sheet,
    ranked: &[Ranked<Pace>],
    [superlative, laps, basis]: [&str; 3],
    tyres: fn(&Car, &Pace) -> Option<String>,
) -> Answer<RankedField> {
    let compounds = |it: &Ranked<Pace>| tyres(sheet.car(it.car), &it.value);
    let table = rows(sheet, ranked, |it, best| Typical {
        median_lap_s: it.value.median.seconds(),
        gap_s: (it.value.median - best.median).seconds(),
        laps: it.value.laps.len(),
        middle_lap: it.value.middle_lap(),
        compounds: compounds(it),
        stops: sheet.found.session.kind.is_race().then(|| strategies::stops(sheet.car(it.car))),
    });
    let wording = Wording {
        superlative,
        basis: &format!(
            "{basis} Not corrected for fuel, tyres or weather; compare_drivers compares two cars on the same laps."
        ),
        lacking: &format!("fewer than {FEWEST_CLEAN_LAPS} {laps}"),
        value: &|it: &Ranked<Pace>| {
            let tyres = compounds(it).map(|compounds| format!(", {compounds}")).unwrap_or_default();
            let retired = if sheet.car(it.car).retired { ", before retiring" } else { "" };
            format!("{} (median of {} {laps}{tyres}{retired})", it.value.median, it.value.laps.len())
        },
        margin: Some(&|best, other| format!("{} a lap", seconds(other.median - best.median))),
        more: thin_lead(sheet, ranked).into_iter().chain(strategies::caveats(sheet, ranked)).collect(),
    };
    sheet.answer(ranked, wording, Rows::Pace(table)).notes(notes::faulty_times(sheet)).notes(notes::retired(sheet))
}

pub(super) fn race_pace(sheet: &Sheet) -> Answer<RankedField> {
    if sheet.found.session.kind.is_race() {
        let ranked = sheet.rank(|_, car| measures::race_pace(car), |pace| pace.median);
        let basis = "The median lap, without lap 1, in-laps, out-laps and neutralised laps.";
        return pace(sheet, &ranked, ["best race pace", "clean laps", basis], strategies::every_set);
    }
    let ranked = sheet.rank(|_, car| measures::long_run(car), |pace| pace.median);
    let basis = "The median lap of each driver's longest steady run, without cooling laps. Fuel loads are unknown.";
    pace(sheet, &ranked, ["best long-run pace", "steady laps in one run", basis], strategies::sets_counted)
}

pub(super) fn clean_air_pace(sheet: &Sheet) -> Answer<RankedField> {
    let order = Order::new(sheet.timing);
    let ranked = sheet.rank(|number, car| measures::clean_air_pace(number, car, &order), |pace| pace.median);
    let basis = "The median of clean laps begun and ended over 2 s behind the car ahead on the road, lapped or not. \
                 Drivers had clean air at different stages of the race.";
    pace(sheet, &ranked, ["best pace in clean air", "laps in clean air", basis], strategies::sets_counted)
        .notes(notes::unplaced(&order, order.laps()))
}

pub(super) fn overtakes(sheet: &Sheet) -> Answer<RankedField> {
    let order = Order::new(sheet.timing);
    let passes = places::passes(sheet.timing, &order);
    let made = |car| passes.iter().filter(move |pass| pass.by == car);
    let suffered = |car| passes.iter().filter(move |pass| pass.on == car);
    let raced = |car| order.laps().any(|lap| order.crossing(car, lap).is_some());
    let ranked = sheet.rank(|car, _| raced(car).then(|| made(car).count()), |&count| Reverse(count));
    let table =
        rows(sheet, &ranked, |it, _| PassCount { overtakes: it.value, times_overtaken: suffered(it.car).count() });

    let mut more = vec![format!("The field made {} after lap 1.", text::count(passes.len(), "on-track overtake"))];
    if let Some(car) = sheet.asked {
        let on_lap = |rival, pass: &Pass| format!("{} (lap {})", sheet.name(rival), pass.lap);
        let lists = [
            ("passed", text::list(made(car).map(|pass| on_lap(pass.on, pass)))),
            ("was passed by", text::list(suffered(car).map(|pass| on_lap(pass.by, pass)))),
        ];
        let lists = lists.into_iter().filter(|(_, rivals)| !rivals.is_empty());
        more.extend(lists.map(|(verb, rivals)| format!("{} {verb} {rivals}.", sheet.name(car))));
    }
    let wording = Wording {
        superlative: "most overtakes",
        basis: "Places that changed hands from one lap's end to the next, without lap 1, pit stops, retirements and red \
                flags. A pass undone within the lap is not seen; one on a car that spun or let another by counts.",
        lacking: "no lap's end on the clock",
        value: &|it: &Ranked<usize>| it.value.to_string(),
        margin: None,
        more,
    };
    sheet.answer(&ranked, wording, Rows::Overtakes(table)).notes(notes::unplaced(&order, order.laps()))
}

pub(super) fn starts(sheet: &Sheet, grid: &Grid) -> Answer<RankedField> {
    let order = Order::new(sheet.timing);
    let ranked = measures::rank(places::starts(grid, &order), |start| Reverse(start.gained()));
    let pitted = |car| sheet.car(car).lap(1).is_some_and(|lap| lap.in_lap);
    let table = rows(sheet, &ranked, |it, _| FirstLap {
        places_gained: it.value.gained(),
        grid: it.value.grid,
        after_lap_1: it.value.after_lap_1,
        pitted: pitted(it.car),
    });
    let value = |it: &Ranked<Start>| {
        let Start { grid, after_lap_1 } = it.value;
        let verb = if after_lap_1 > grid { "lost" } else { "gained" };
        let stop = if pitted(it.car) { ", with a pit stop" } else { "" };
        format!("{} {verb} (P{grid} to P{after_lap_1}{stop})", text::count(grid.abs_diff(after_lap_1), "place"))
    };
    let worst = ranked.last().filter(|last| last.value.gained() < 0).map(|last| {
        let level = ranked.iter().filter(|it| it.rank == last.rank);
        format!("Worst: {}.", text::list(level.map(|it| format!("{} with {}", sheet.name(it.car), value(it)))))
    });
    let wording = Wording {
        superlative: "best start",
        basis: "Grid slot minus position at the end of lap 1. Places left by cars that pitted, retired or did not start count.",
        lacking: "no grid slot or no end to lap 1",
        value: &value,
        margin: None,
        more: Vec::from_iter(worst),
    };
    sheet.answer(&ranked, wording, Rows::Starts(table)).notes(notes::unplaced(&order, 1..=1))
}

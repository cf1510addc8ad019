//! Rankings by places held and won: laps led, overtakes and starts.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use mcp_common::{Answer, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::answer::{RankedField, Rows, TimingSheet, Wording, rows};
use super::measures::{self, Ranked};
use super::notes;
use super::places::{self, Pass, Start};
use crate::analysis::sessions::Grid;
use crate::analysis::timing::lap_list;
use crate::analysis::timing::visits::Purpose;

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

#[derive(Serialize, JsonSchema)]
pub(super) struct Led {
    laps_led: usize,
    in_front_on: Option<String>,
}

const LED_BASIS: &str = "Laps at whose end the driver was first over the line, before time penalties.";

pub(super) fn laps_led(sheet: &TimingSheet) -> Answer<RankedField> {
    let leaders = sheet.timing.order().leaders();
    let mut led: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
    for (&lap, &car) in &leaders {
        led.entry(car).or_default().push(lap);
    }
    let ranked = measures::rank(led, |laps| Reverse(laps.len()));
    if ranked.is_empty() {
        return sheet.no_ranking("most laps led", LED_BASIS, "there is no lap on which OpenF1 can place every car");
    }
    let spells = |it: &Ranked<Vec<u32>>| lap_list(it.value.iter().copied());
    let table = rows(sheet, &ranked, |it, _| Led { laps_led: it.value.len(), in_front_on: spells(it) });

    let distance = sheet.timing.distance();
    let unknown = lap_list((1..=distance).filter(|lap| !leaders.contains_key(lap)));
    let counted = |it: &Ranked<Vec<u32>>| format!("{} led {}", sheet.name(it.car), it.value.len());
    let laps = text::count(distance as usize, "lap");
    let mut sentences =
        vec![format!("Of the {laps} of the {}, {}.", sheet.found.title(), text::list(ranked.iter().map(counted)))];
    sentences.extend(unknown.as_ref().map(|laps| format!("Who led {laps} is unknown.")));
    sentences.extend(
        sheet
            .asked
            .filter(|&car| ranked.iter().all(|it| it.car != car))
            .map(|car| format!("{} led none{}.", sheet.name(car), if unknown.is_some() { " of the rest" } else { "" })),
    );
    sheet
        .plain(sentences, LED_BASIS, Some(Rows::LapsLed(table)))
        .notes(unknown.map(|laps| format!("OpenF1 cannot place every car at the end of {laps}.")))
        .notes(notes::disqualified(sheet, ranked.iter().map(|it| it.car)))
}

pub(super) fn overtakes(sheet: &TimingSheet) -> Answer<RankedField> {
    let order = sheet.timing.order();
    let passes = places::passes(sheet.timing, order);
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
    sheet.answer(&ranked, wording, Rows::Overtakes(table)).notes(notes::unplaced(order, order.laps()))
}

const START_BASIS: &str =
    "Grid slot minus position at the end of lap 1. Places left by cars that pitted, retired or did not start count.";

pub(super) fn starts(sheet: &TimingSheet, grid: &Grid) -> Answer<RankedField> {
    let order = sheet.timing.order();
    if !order.is_complete(1) {
        return sheet.no_ranking("best start", START_BASIS, "OpenF1 cannot place every car at the end of lap 1");
    }
    let ranked = measures::rank(places::starts(grid, order), |start| Reverse(start.gained()));
    let pitted = |car| sheet.car(car).in_laps(Purpose::Stop).contains(&1);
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
        basis: START_BASIS,
        lacking: "no grid slot or no end to lap 1",
        value: &value,
        margin: None,
        more: Vec::from_iter(worst),
    };
    sheet.answer(&ranked, wording, Rows::Starts(table))
}

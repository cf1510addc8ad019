//! The ranking by how little a driver's lap times varied.

use mcp_common::Answer;
use schemars::JsonSchema;
use serde::Serialize;

use super::answer::{RankedField, Rows, TimingSheet, Wording, rows};
use super::measures::Ranked;
use super::notes;
use crate::analysis::timing::pace::{self, Conditions, FEWEST_FOR_DEGRADATION, Fuel, Trend};
use crate::analysis::timing::{Car, lap_list};
use crate::model::millis::Millis;

#[derive(Serialize, JsonSchema)]
pub(super) struct Scatter {
    std_dev_s: f64,
    laps: usize,
    outlier_laps: usize,
}

/// One car's laps about the trends of its stints.
#[derive(Clone, Copy, Default)]
struct Spread {
    squares: f64,
    freedom: f64,
    laps: usize,
    outliers: usize,
}

impl Spread {
    /// Over its stints on wet-weather tyres, or over the others.
    fn of(car: &Car, is_wet: bool, fuel: Option<Fuel>, conditions: &Conditions) -> Self {
        let mut spread = Self::default();
        for stint in car.stints.iter().filter(|stint| stint.is_wet() == is_wet) {
            let pace = pace::of_stint(car, stint, fuel, conditions);
            let Some(trend) = Trend::of(&pace.laps) else { continue };
            spread.squares += trend.squares;
            spread.freedom += trend.freedom;
            spread.laps += pace.laps.len();
            spread.outliers += pace.outliers;
        }
        spread
    }

    fn deviation(&self) -> Millis {
        Millis::from_seconds((self.squares / self.freedom).sqrt()).unwrap_or(Millis(0))
    }
}

pub(super) fn consistency(sheet: &TimingSheet) -> Answer<RankedField> {
    let (timing, found) = (sheet.timing, sheet.found);
    let fuel = Fuel::assumed(found.session.kind, found.meeting.year, timing);
    let conditions = fuel.map(|fuel| Conditions::new(timing, fuel)).unwrap_or_default();
    let counts = |is_wet| timing.cars().map(|(_, car)| Spread::of(car, is_wet, fuel, &conditions).laps).collect();
    let [dry, wet]: [Vec<usize>; 2] = [false, true].map(counts);
    // Wet laps scatter far more than dry ones, so one ranking cannot hold both.
    let is_wet = wet.iter().sum::<usize>() > dry.iter().sum();
    let most = if is_wet { wet } else { dry }.into_iter().max().unwrap_or_default();
    // A few laps are easily alike, and would put an early retirement on top.
    let fewest = most.div_ceil(2).max(FEWEST_FOR_DEGRADATION);
    let spread = |_, car| Some(Spread::of(car, is_wet, fuel, &conditions)).filter(|spread| spread.laps >= fewest);
    let ranked = sheet.rank(spread, Spread::deviation);

    let table = rows(sheet, &ranked, |it, _| Scatter {
        std_dev_s: it.value.deviation().seconds(),
        laps: it.value.laps,
        outlier_laps: it.value.outliers,
    });
    let value = |it: &Ranked<Spread>| format!("±{} over {} laps", it.value.deviation().in_words(), it.value.laps);
    let worst = ranked.last().filter(|last| last.rank > 2);
    let wording = Wording {
        superlative: "most consistent lap times",
        basis: "The standard deviation of clean laps about each stint's own trend, so fuel and tyre wear do not count; \
                traffic does. Outlier laps, over 3% from the stint's median, are left out.",
        lacking: &format!("fewer than {fewest} laps that count"),
        value: &value,
        margin: None,
        more: Vec::from_iter(worst.map(|it| format!("Least consistent: {} with {}.", sheet.name(it.car), value(it)))),
    };
    let weather = if is_wet {
        Some("Most of the race was wet, so only laps on wet-weather tyres count.".into())
    } else {
        let unsettled = lap_list((1..=timing.distance()).filter(|&lap| !conditions.is_settled(lap)));
        unsettled
            .map(|laps| format!("The track was wet or the whole field slow on {laps}, so those laps do not count."))
    };
    sheet.answer(&ranked, wording, Rows::Consistency(table)).notes(weather).notes(notes::faulty_times(sheet))
}

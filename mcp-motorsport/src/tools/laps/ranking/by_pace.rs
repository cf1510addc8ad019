//! Rankings by the median of many laps: race pace, long runs and pace in clean air.

use mcp_common::Answer;
use schemars::JsonSchema;
use serde::Serialize;

use super::answer::{RankedField, Rows, TimingSheet, Wording, rows};
use super::measures::{self, Pace, Ranked};
use super::{notes, tyres};
use crate::analysis::timing::{Car, FEWEST_CLEAN_LAPS};

#[derive(Serialize, JsonSchema)]
pub(super) struct PaceFigures {
    median_lap_s: f64,
    gap_s: f64,
    laps: usize,
    /// The middle one of those laps: a later one had less fuel.
    middle_lap: u32,
    compounds: Option<String>,
    stops: Option<usize>,
}

/// Said when the leader has few laps: late in a race, on little fuel, those are enough to top the table.
fn small_sample_warning(sheet: &TimingSheet, ranked: &[Ranked<Pace>]) -> Option<String> {
    let most = ranked.iter().map(|it| it.value.laps.len()).max().filter(|_| sheet.found.session.kind.is_race())?;
    let enough = most.div_ceil(2);
    let leader = ranked.first().filter(|it| it.value.laps.len() < enough)?;
    let solid = ranked.iter().find(|it| it.value.laps.len() >= enough)?;
    Some(format!(
        "{}'s few laps centre on lap {}, so fuel or conditions may flatter them; of the drivers with {enough} laps or more, \
         {} was quickest.",
        sheet.name(leader.car),
        leader.value.middle_lap(),
        sheet.name(solid.car)
    ))
}

/// `laps` names the laps that count, as "clean laps".
fn pace(
    sheet: &TimingSheet,
    ranked: &[Ranked<Pace>],
    [superlative, laps, basis]: [&str; 3],
    tyres: fn(&Car, &Pace) -> Option<String>,
) -> Answer<RankedField> {
    let compounds = |it: &Ranked<Pace>| tyres(sheet.car(it.car), &it.value);
    let table = rows(sheet, ranked, |it, best| PaceFigures {
        median_lap_s: it.value.median.seconds(),
        gap_s: (it.value.median - best.median).seconds(),
        laps: it.value.laps.len(),
        middle_lap: it.value.middle_lap(),
        compounds: compounds(it),
        stops: sheet.found.session.kind.is_race().then(|| tyres::stops(sheet.car(it.car))),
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
        margin: Some(&|best, other| format!("{} a lap", (other.median - best.median).in_words())),
        more: small_sample_warning(sheet, ranked).into_iter().chain(tyres::caveats(sheet, ranked)).collect(),
    };
    sheet
        .answer(ranked, wording, Rows::Pace(table))
        .notes(notes::faulty_times(sheet))
        .notes(notes::retired(sheet, ranked.iter().map(|it| it.car)))
        .notes(notes::discrepancies(sheet))
}

pub(super) fn race_pace(sheet: &TimingSheet) -> Answer<RankedField> {
    if sheet.found.session.kind.is_race() {
        let ranked = sheet.rank(|_, car| measures::race_pace(car), |pace| pace.median);
        let basis = "The median lap, without lap 1, in-laps, out-laps and neutralised laps.";
        return pace(sheet, &ranked, ["best race pace", "clean laps", basis], tyres::every_set);
    }
    let ranked = sheet.rank(|_, car| measures::long_run(car), |pace| pace.median);
    let basis = "The median lap of each driver's longest steady run, without cooling laps. Fuel loads are unknown.";
    pace(sheet, &ranked, ["best long-run pace", "steady laps in one run", basis], tyres::sets_counted)
}

pub(super) fn clean_air_pace(sheet: &TimingSheet) -> Answer<RankedField> {
    let order = sheet.timing.order();
    let ranked = sheet.rank(|number, car| measures::clean_air_pace(number, car, order), |pace| pace.median);
    let basis = "The median of clean laps begun and ended over 2 s behind the car ahead on the road, lapped or not. \
                 Drivers had clean air at different stages of the race.";
    pace(sheet, &ranked, ["best pace in clean air", "laps in clean air", basis], tyres::sets_counted)
        .notes(notes::unplaced(order, order.laps()))
}

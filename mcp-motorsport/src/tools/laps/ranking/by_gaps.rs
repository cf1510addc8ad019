//! The field at the end of one lap: order, gaps and tyres.

use mcp_common::{Answer, Error, Result, number, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::answer::{RankedField, Rows, TimingSheet};
use super::notes;
use crate::analysis::timing::Car;
use crate::analysis::timing::running::Runner;
use crate::analysis::timing::visits::Purpose;
use crate::model::millis::Millis;

const BASIS: &str = "On track as each car ended that lap, before time penalties. interval_s is to the car one place ahead. \
                     Tyres are those that the lap was driven on, with their age when it began. stops are those before it.";

#[derive(Serialize, JsonSchema)]
pub(super) struct RunnerRow {
    /// Null unless every car can be placed.
    rank: Option<usize>,
    driver: String,
    gap_to_leader_s: Option<f64>,
    interval_s: Option<f64>,
    laps_down: u32,
    compound: Option<String>,
    tyre_age_laps: Option<u32>,
    stops: usize,
    /// At the end of this lap.
    pitted: bool,
}

impl RunnerRow {
    /// "(medium, 19 laps old)".
    fn tyres(&self) -> String {
        let pitted = if self.pitted { ", pitting" } else { "" };
        let tyres = match (&self.compound, self.tyre_age_laps) {
            (None, _) => "unknown tyres".into(),
            (Some(compound), None) => compound.clone(),
            (Some(compound), Some(0)) => format!("new {compound}"),
            (Some(compound), Some(age)) => format!("{compound}, {} old", text::count(age as usize, "lap")),
        };
        format!("({tyres}{pitted})")
    }

    /// " at 4.2 s", or nothing.
    fn behind(&self) -> String {
        match (self.laps_down, self.gap_to_leader_s) {
            (0, None) => String::new(),
            (0, Some(gap)) => format!(" at {gap:.1} s"),
            (laps, _) => format!(" at {}", text::count(laps as usize, "lap")),
        }
    }
}

pub(super) fn field_at(sheet: &TimingSheet, asked: Option<u32>) -> Result<Answer<RankedField>> {
    let (timing, title) = (sheet.timing, sheet.found.title());
    let (distance, lap) = (timing.distance(), asked.unwrap_or(timing.distance()));
    if lap > distance {
        return Err(Error::caller(format!(
            "The {title} has {} on record, so there is no lap {lap}. Leave `lap` out for the last.",
            text::count(distance as usize, "lap")
        )));
    }
    let runners = timing.runners(lap);
    if runners.is_empty() {
        return Ok(sheet.no_ranking(&format!("order after lap {lap}"), BASIS, "OpenF1 has no clock time for its end"));
    }
    let rows: Vec<_> = (0..runners.len()).map(|index| row(sheet, &runners, index, lap)).collect();
    let absent = |test: &dyn Fn(&Car) -> bool| {
        let cars = timing.cars().filter(|(number, car)| test(car) && runners.iter().all(|it| it.car != *number));
        Some(sheet.names(cars.map(|(number, _)| number))).filter(|names| !names.is_empty())
    };
    let is_out = |car: &Car| car.distance() < lap && (car.retired || car.distance() == 0);
    let unplaced = absent(&|car| car.distance() >= lap);

    let doubt =
        unplaced.map(|names| format!("OpenF1 cannot place {names} at the end of lap {lap}, so positions are unknown."));
    let stoppage = runners.iter().any(|it| timing.stood(it.car, it.lap));
    let sentences = [doubt, Some(front(sheet, &runners, &rows, lap)), standing(sheet, &runners, &rows, lap)];
    Ok(sheet
        .plain(sentences.into_iter().flatten().collect(), BASIS, Some(Rows::Gaps(rows.into_iter().collect())))
        .notes(
            stoppage.then(|| "There is no gap for a car that stood still on this lap, as under a red flag.".to_owned()),
        )
        .notes(absent(&is_out).map(|names| format!("Out of the race by then: {names}.")))
        .notes(
            absent(&|car| car.distance() < lap && !is_out(car))
                .map(|names| format!("No lap {lap} on record: {names}.")),
        )
        .notes(notes::discrepancies(sheet))
        .notes(notes::disqualified(sheet, runners.iter().map(|it| it.car))))
}

fn row(sheet: &TimingSheet, runners: &[Runner], index: usize, lap: u32) -> RunnerRow {
    let (timing, runner) = (sheet.timing, runners[index]);
    let (car, tenths) = (timing.car(runner.car), |gap: Millis| number::decimals(gap.seconds(), 1));
    let ahead = index.checked_sub(1).map(|ahead| runners[ahead]).filter(|ahead| ahead.lap == runner.lap);
    let stops = car.in_laps(Purpose::Stop);
    RunnerRow {
        rank: timing.order().is_complete(lap).then_some(index + 1),
        driver: sheet.name(runner.car),
        gap_to_leader_s: timing.gap_on_track(runner.car, runners[0].car, lap).map(tenths),
        interval_s: ahead.and_then(|ahead| timing.gap_on_track(runner.car, ahead.car, runner.lap)).map(tenths),
        laps_down: runner.laps_down,
        compound: car.compound_on(runner.lap).map(String::from),
        tyre_age_laps: car.stint_on(runner.lap).and_then(|stint| stint.age_on(runner.lap)),
        stops: stops.iter().filter(|&&stop| stop < runner.lap).count(),
        pitted: stops.contains(&runner.lap),
    }
}

/// The leader, then the next two.
fn front(sheet: &TimingSheet, runners: &[Runner], rows: &[RunnerRow], lap: u32) -> String {
    let (distance, title, leader) = (sheet.timing.distance(), sheet.found.title(), &rows[0]);
    let led = if leader.rank.is_some() { "led" } else { "was first of those placed" };
    let mut told = format!("After lap {lap} of {distance} of the {title}, {} {led} {}.", leader.driver, leader.tyres());
    let chasers = rows.iter().skip(1).take(2).map(|it| format!("{}{} {}", it.driver, it.behind(), it.tyres()));
    if rows.len() > 1 {
        told = format!("{told} Next: {}.", text::list(chasers));
    }
    match sheet.timing.car(runners[0].car).lap(lap).and_then(|lap| lap.neutralised) {
        Some(cause) => format!("{told} It was a {} lap.", cause.name()),
        None => told,
    }
}

/// The driver asked about, between the cars on either side.
fn standing(sheet: &TimingSheet, runners: &[Runner], rows: &[RunnerRow], lap: u32) -> Option<String> {
    let (asked, name) = sheet.asked.map(|car| (car, sheet.name(car)))?;
    let Some(index) = runners.iter().position(|runner| runner.car == asked) else {
        let car = sheet.car(asked);
        let verb = if car.retired { "had retired after" } else { "has on record only" };
        return (car.distance() < lap)
            .then(|| format!("{name} {verb} {}.", text::count(car.distance() as usize, "lap")));
    };
    let own = &rows[index];
    let ahead =
        index.checked_sub(1).zip(own.interval_s).map(|(it, gap)| format!("{gap:.1} s behind {}", rows[it].driver));
    let behind =
        rows.get(index + 1).and_then(|next| Some(format!("{:.1} s ahead of {}", next.interval_s?, next.driver)));
    let between = Some(text::list(ahead.into_iter().chain(behind))).filter(|gaps| !gaps.is_empty());
    let place = own.rank.map_or("running".into(), |rank| format!("P{rank}"));
    Some(format!("{name} {} was {place}{}.", own.tyres(), between.map(|it| format!(", {it}")).unwrap_or_default()))
}

//! Shades the laps of a chart on which it was wet, or cars were not racing.

use std::ops::RangeInclusive;

use futures_util::future::join;
use mcp_common::chart::{Chart, Colour};

use crate::analysis::sessions::ResolvedSession;
use crate::analysis::timing::clock::Clock;
use crate::analysis::timing::load::rows;
use crate::analysis::timing::neutralisations::{Neutralised, Period};
use crate::analysis::timing::stints::Stint;
use crate::analysis::timing::{Car, MOST_LAPS, Timing, rain};
use crate::sources::openf1::OpenF1;

const RED_FLAG: Colour = Colour(0xFF_3B_3B);
const RAIN: (Colour, &str) = (Colour(0x3D_9B_FF), "Rain");
const WET_TYRES: (Colour, &str) = (Colour(0x7F_9C_A8), "Cars on wet-weather tyres");

pub(crate) struct Shading<'a> {
    timing: &'a Timing,
    is_race: bool,
    /// Those that began before the chequered flag.
    periods: Vec<Period>,
    /// In the leader's laps, as the story gives them.
    showers: Vec<RangeInclusive<u32>>,
}

impl<'a> Shading<'a> {
    /// Only the chart of a race costs a request, for the weather. Without that, the tyres still show a wet track.
    pub(crate) async fn load(
        is_wanted: bool,
        openf1: &OpenF1,
        found: &ResolvedSession,
        timing: &'a Timing,
    ) -> Option<Self> {
        let is_race = found.session.kind.is_race();
        let mut shading = is_wanted.then_some(Self { timing, is_race, periods: Vec::new(), showers: Vec::new() })?;
        if is_race {
            let (weather, control) = join(openf1.table(found.scope()), openf1.table(found.scope())).await;
            let clock = Clock::new((found.session.start, found.session.end), timing, rows(&control));
            let laps = |(first, last)| Some(clock.lap_at(first).unwrap_or(1)..=clock.lap_at(last)?);
            shading.showers.extend(rain::showers(rows(&weather), &clock).into_iter().filter_map(laps));
            shading.periods.extend(timing.periods().iter().filter(|period| !clock.is_after_the_flag(period.start.at)));
        }
        Some(shading)
    }

    /// By these cars' own laps, as the table of laps marks them.
    pub(crate) fn of_cars(&self, chart: Chart, cars: &[&Car]) -> Chart {
        let last = cars.iter().filter_map(|car| car.laps.last()).map(|lap| lap.number).max().unwrap_or_default();
        self.shade(chart, last, |lap| cars.iter().filter_map(|car| car.lap(lap)?.neutralised).max())
    }

    /// By the leader's laps, as race control counts them.
    pub(crate) fn of_field(&self, chart: Chart, last: u32) -> Chart {
        let cause_on = |lap| self.periods.iter().filter(|it| it.covers_lap(lap)).map(|period| period.cause).max();
        self.shade(chart, last, cause_on)
    }

    fn wetness(&self, lap: u32) -> Option<(Colour, &'static str)> {
        if self.showers.iter().any(|laps| laps.contains(&lap)) {
            return Some(RAIN);
        }
        let mut sets = self.timing.cars().filter_map(|(_, car)| car.stint_on(lap));
        (self.is_race && sets.any(Stint::is_wet)).then_some(WET_TYRES)
    }

    fn shade(&self, mut chart: Chart, last: u32, cause_on: impl Fn(u32) -> Option<Neutralised>) -> Chart {
        for (from, to, (colour, name)) in stretches(last, |lap| self.wetness(lap)) {
            chart = chart.band(colour, from, to, name);
        }
        let cause_on = |lap| match cause_on(lap) {
            _ if self.is_race && self.timing.stoppage(lap).is_some() => Some(Neutralised::RedFlag),
            Some(Neutralised::Restart) => Some(Neutralised::RedFlag),
            cause => cause,
        };
        stretches(last, cause_on).into_iter().fold(chart, |chart, (from, to, cause)| match cause {
            Neutralised::VirtualSafetyCar => chart.mark(from, to, "VSC"),
            Neutralised::SafetyCar => chart.mark(from, to, "SC"),
            Neutralised::RedFlag | Neutralised::Restart => chart.mark_in(RED_FLAG, from, to, "Red flag"),
        })
    }
}

/// Where on the axis each run of laps of one kind begins and ends.
fn stretches<T: Copy + PartialEq>(last: u32, kind_of: impl Fn(u32) -> Option<T>) -> Vec<(f64, f64, T)> {
    let laps: Vec<_> = (1..=last.min(MOST_LAPS)).map(|lap| (f64::from(lap), kind_of(lap))).collect();
    let runs = laps.chunk_by(|one, next| one.1 == next.1);
    runs.filter_map(|run| Some((run.first()?.0 - 0.45, run.last()?.0 + 0.45, run.first()?.1?))).collect()
}

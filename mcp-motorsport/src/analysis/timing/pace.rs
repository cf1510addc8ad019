//! A stint's pace and degradation, or why it has none.

use std::collections::{BTreeMap, BTreeSet};

use super::stints::Stint;
use super::{Car, Part, Timing};
use crate::model::millis::Millis;
use crate::model::session_kind::SessionKind;

const SECONDS_PER_KG: f64 = 0.03;
const FEWEST_FOR_PACE: usize = 3;
const FEWEST_FOR_WET_PACE: usize = 10;
pub(crate) const FEWEST_FOR_DEGRADATION: usize = 6;
/// A lap further than this share from its stint's median was a mistake, a fight or a cool-down.
const OUTLIER: f64 = 0.03;
/// A lap on which the whole field is this much slower than usual was slowed by the track.
const FIELD_SLOWDOWN: f64 = 1.04;
/// A track is changing for this many laps before and after anyone runs wet-weather tyres.
const DAMP_LAPS: u32 = 3;
/// A slope whose standard error is above this, in seconds a lap, and above a third of itself, is noise.
const LARGEST_ERROR: f64 = 0.04;

/// What the falling fuel load is taken to be worth.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fuel {
    kg_per_lap: f64,
    /// The lap on which the tank runs dry. Unknown in practice.
    pub empty_on: Option<u32>,
}

impl Fuel {
    pub(crate) fn assumed(kind: SessionKind, year: u16, timing: &Timing) -> Option<Self> {
        let ends = timing.cars().flat_map(|(_, car)| &car.stints).map(|stint| *stint.laps.end());
        let distance = ends.max().unwrap_or_default();
        // A full tank, burnt evenly. A sprint takes a third of it, and a lap of practice a sixtieth.
        let race_kg = if year < 2026 { 100.0 } else { 70.0 };
        // Fewer laps than at Spa, the longest circuit, mean a race cut short, whose laps burnt no more for it.
        let laps_to_a_tank = match kind {
            SessionKind::Race => distance.max(44),
            SessionKind::Sprint => distance.max(15).saturating_mul(3),
            _ if kind.is_qualifying() => return None,
            _ => 60,
        };
        Some(Self { kg_per_lap: race_kg / f64::from(laps_to_a_tank), empty_on: kind.is_race().then_some(distance) })
    }

    pub(crate) fn seconds_per_lap(self) -> f64 {
        self.kg_per_lap * SECONDS_PER_KG
    }

    /// The time with the fuel load of lap `reference`.
    fn corrected(self, lap: u32, time: Millis, reference: u32) -> f64 {
        time.seconds() - (f64::from(reference) - f64::from(lap)) * self.seconds_per_lap()
    }
}

/// The laps of a race on which the track, not the tyres, set the pace.
#[derive(Debug, Default)]
pub(crate) struct Conditions {
    /// Someone was on wet-weather tyres, or about to be, or just off them.
    pub damp: BTreeSet<u32>,
    /// The whole field was slow, as in a shower that nobody stops for.
    pub slow: BTreeSet<u32>,
}

impl Conditions {
    pub(crate) fn new(timing: &Timing, fuel: Fuel) -> Self {
        let mut damp = BTreeSet::new();
        let mut times: BTreeMap<u32, Vec<f64>> = BTreeMap::new();
        for (_, car) in timing.cars() {
            for lap in &car.laps {
                if car.stint_on(lap.number).is_some_and(Stint::is_wet) {
                    damp.extend(lap.number.saturating_sub(DAMP_LAPS).max(1)..=lap.number.saturating_add(DAMP_LAPS));
                }
                if let Some(time) = lap.time.filter(|_| lap.is_clean()) {
                    times.entry(lap.number).or_default().push(fuel.corrected(lap.number, time, 1));
                }
            }
        }
        let by_lap: Vec<_> = times.into_iter().filter_map(|(lap, times)| Some((lap, median(times)?))).collect();
        let usual = median(by_lap.iter().filter(|(lap, _)| !damp.contains(lap)).map(|&(_, time)| time).collect());
        let slow = by_lap.iter().filter(|(_, time)| usual.is_some_and(|usual| *time > usual * FIELD_SLOWDOWN));
        Self { slow: slow.map(|&(lap, _)| lap).collect(), damp }
    }

    pub(crate) fn is_settled(&self, lap: u32) -> bool {
        !self.damp.contains(&lap) && !self.slow.contains(&lap)
    }
}

/// Why a stint has no degradation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Withheld {
    FewLaps,
    Weather,
    Scatter,
}

#[derive(Debug)]
pub(crate) struct Pace {
    /// The laps that the figures rest on, each with its fuel-corrected time in seconds.
    pub laps: Vec<(u32, f64)>,
    /// How many more were too far from the median to count.
    pub outliers: usize,
    pub median: Option<Millis>,
    /// Seconds lost with each lap of tyre age.
    pub degradation: Result<f64, Withheld>,
    pub best: Option<Millis>,
}

impl Default for Pace {
    fn default() -> Self {
        Self { laps: Vec::new(), outliers: 0, median: None, degradation: Err(Withheld::FewLaps), best: None }
    }
}

pub(crate) fn of_stint(car: &Car, stint: &Stint, fuel: Option<Fuel>, conditions: &Conditions) -> Pace {
    let driven = || car.laps.iter().filter(|lap| stint.laps.contains(&lap.number));
    let best = driven().filter(|lap| lap.can_be_best(Part::Lap)).filter_map(|lap| lap.time).min();
    let Some(fuel) = fuel else { return Pace { best, ..Pace::default() } };

    let reference = fuel.empty_on.unwrap_or(*stint.laps.start());
    let clean = driven().filter(|lap| lap.is_clean());
    let mut laps: Vec<_> =
        clean.filter_map(|lap| Some((lap.number, fuel.corrected(lap.number, lap.time?, reference)))).collect();
    let clean = laps.len();
    laps.retain(|&(lap, _)| stint.is_wet() || conditions.is_settled(lap));
    let settled = laps.len();
    let middle = |laps: &[(u32, f64)]| median(laps.iter().map(|&(_, time)| time).collect());
    if let Some(middle) = middle(&laps) {
        laps.retain(|(_, time)| (time - middle).abs() <= middle * OUTLIER);
    }
    // A wet track has a pace only while it stays the same.
    let is_steady = if stint.is_wet() {
        laps.len() >= FEWEST_FOR_WET_PACE && laps.len() * 10 >= settled * 9
    } else {
        laps.len() * 4 >= settled * 3
    };
    // Slicks fitted on a damp track go on gaining from it long after the last car has left the intermediates.
    let drying = conditions.damp.contains(stint.laps.start());
    let lost_to_weather = settled < FEWEST_FOR_DEGRADATION && clean >= FEWEST_FOR_DEGRADATION;
    let degradation = if stint.is_wet() || drying || lost_to_weather {
        Err(Withheld::Weather)
    } else if !is_steady {
        Err(Withheld::Scatter)
    } else {
        slope(&laps)
    };
    // In practice a few laps together are a qualifying run, not pace.
    let fewest = if fuel.empty_on.is_some() { FEWEST_FOR_PACE } else { FEWEST_FOR_DEGRADATION };
    let median = middle(&laps).filter(|_| is_steady && laps.len() >= fewest).and_then(Millis::from_seconds);
    Pace { outliers: settled - laps.len(), laps, median, degradation, best }
}

/// The straight line through a stint's laps.
pub(crate) struct Trend {
    /// The median of the slopes between every two laps (Theil–Sen), which a lap in traffic does not tilt.
    slope: f64,
    /// The sum of the squares of the laps' distances from the line.
    pub squares: f64,
    /// The laps, less the two that any line can fit.
    pub freedom: f64,
}

impl Trend {
    pub(crate) fn of(laps: &[(u32, f64)]) -> Option<Self> {
        let points: Vec<_> = laps.iter().map(|&(lap, time)| (f64::from(lap), time)).collect();
        let pairs =
            (1..).zip(&points).flat_map(|(next, a)| points[next..].iter().map(move |b| (b.1 - a.1) / (b.0 - a.0)));
        let slope = median(pairs.collect()).filter(|_| laps.len() >= FEWEST_FOR_DEGRADATION)?;
        let count = points.len() as f64;
        let level: f64 = points.iter().map(|(lap, time)| (time - slope * lap) / count).sum();
        let squares = points.iter().map(|(lap, time)| (time - level - slope * lap).powi(2)).sum();
        Some(Self { slope, squares, freedom: count - 2.0 })
    }
}

fn slope(laps: &[(u32, f64)]) -> Result<f64, Withheld> {
    let Trend { slope, squares, freedom } = Trend::of(laps).ok_or(Withheld::FewLaps)?;
    let numbers = || laps.iter().map(|&(lap, _)| f64::from(lap));
    let mean_lap = numbers().sum::<f64>() / laps.len() as f64;
    let spread: f64 = numbers().map(|lap| (lap - mean_lap).powi(2)).sum();
    let error = (squares / freedom / spread).sqrt();
    if error > LARGEST_ERROR.max(slope / 3.0) { Err(Withheld::Scatter) } else { Ok(slope) }
}

pub(crate) fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    Some(values.get(values.len() / 2)?.midpoint(*values.get((values.len() - 1) / 2)?))
}

//! One lap's samples, with the distance that their speeds add up to.

use std::ops::Range;

use crate::model::car_data::Sample;

/// Samples come about four a second, and a healthy feed pauses for up to 1.3 s.
const LONGEST_PAUSE_S: f64 = 1.5;
/// With more of the lap missing, no figure for the whole of it means much.
const MOST_MISSING: f64 = 0.25;
/// A pedal on the floor reads 99 or 98 in some cars.
const FULL_THROTTLE: u16 = 98;
const KMH_PER_MS: f64 = 3.6;

#[derive(Debug)]
pub(super) struct Trace {
    /// Those within the lap, in order. Never empty.
    pub samples: Vec<Sample>,
    /// Times at which the feed was silent or frozen.
    pub holes: Vec<Range<f64>>,
    pub duration: f64,
    /// Time and speed, from line to line.
    speeds: Vec<(f64, f64)>,
    /// Time and distance, from line to line.
    progress: Vec<(f64, f64)>,
}

impl Trace {
    /// `None` when too much of the lap is missing. `samples` may reach past both its ends.
    pub(super) fn new(mut samples: Vec<Sample>, duration: f64) -> Option<Self> {
        samples.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
        samples.dedup_by(|one, other| one.seconds.total_cmp(&other.seconds).is_eq());
        let mut samples = without_frozen(&samples);
        let measured: Vec<_> = samples.iter().map(|sample| (sample.seconds, f64::from(sample.speed))).collect();
        samples.retain(|sample| (0.0..=duration).contains(&sample.seconds));

        let times = [0.0].into_iter().chain(samples.iter().map(|sample| sample.seconds)).chain([duration]);
        let speeds: Vec<_> = times.map(|time| (time, interpolate(measured.iter().copied(), time))).collect();
        let (mut progress, mut holes, mut metres) = (vec![(0.0, 0.0)], Vec::new(), 0.0);
        for (&(from, before), &(to, after)) in speeds.iter().zip(&speeds[1..]) {
            metres += (to - from) * f64::midpoint(before, after) / KMH_PER_MS;
            progress.push((to, metres));
            if to - from > LONGEST_PAUSE_S {
                holes.push(from..to);
            }
        }
        let trace = Self { samples, holes, duration, speeds, progress };
        let is_usable = !trace.samples.is_empty() && metres > 0.0 && trace.missing_seconds() <= duration * MOST_MISSING;
        is_usable.then_some(trace)
    }

    pub(super) fn missing_seconds(&self) -> f64 {
        self.holes.iter().map(|hole| hole.end - hole.start).sum()
    }

    pub(super) fn length(&self) -> f64 {
        self.metres_at(self.duration)
    }

    pub(super) fn metres_at(&self, seconds: f64) -> f64 {
        interpolate(self.progress.iter().copied(), seconds)
    }

    pub(super) fn seconds_at(&self, metres: f64) -> f64 {
        interpolate(self.progress.iter().map(|&(seconds, metres)| (metres, seconds)), metres)
    }

    /// The nearest sample, and the speed at that very time. `None` within a hole.
    pub(super) fn reading_at(&self, seconds: f64) -> Option<(&Sample, f64)> {
        let away = |sample: &Sample| (sample.seconds - seconds).abs();
        let nearest = self.samples.iter().min_by(|one, other| away(one).total_cmp(&away(other)))?;
        let is_missing = self.holes.iter().any(|hole| hole.contains(&seconds)) || away(nearest) > LONGEST_PAUSE_S;
        (!is_missing).then(|| (nearest, interpolate(self.speeds.iter().copied(), seconds)))
    }

    pub(super) fn top_speed(&self) -> u16 {
        self.samples.iter().map(|sample| sample.speed).max().unwrap_or_default()
    }

    pub(super) fn lowest_speed(&self, during: Range<f64>) -> Option<u16> {
        self.samples.iter().filter(|sample| during.contains(&sample.seconds)).map(|sample| sample.speed).min()
    }

    pub(super) fn full_throttle_percent(&self) -> Option<f64> {
        self.percent_of_time(|sample| sample.throttle.map(|throttle| throttle >= FULL_THROTTLE))
    }

    /// Of the time for which `holds` is known, which must be most of the lap. Samples are unevenly spaced, so each has its own weight.
    pub(super) fn percent_of_time(&self, holds: impl Fn(&Sample) -> Option<bool>) -> Option<f64> {
        let (mut known, mut held) = (0.0, 0.0);
        for pair in self.samples.windows(2) {
            let step = pair[1].seconds - pair[0].seconds;
            for is_held in pair.iter().filter_map(&holds).filter(|_| step <= LONGEST_PAUSE_S) {
                known += step / 2.0;
                held += if is_held { step / 2.0 } else { 0.0 };
            }
        }
        (known > self.duration * (1.0 - MOST_MISSING)).then(|| 100.0 * held / known)
    }
}

/// A feed that loses a moving car repeats its last reading, down to the engine speed.
fn without_frozen(samples: &[Sample]) -> Vec<Sample> {
    let runs = samples.chunk_by(|one, next| Sample { seconds: next.seconds, ..*one } == *next);
    let live = runs.flat_map(|run| match run {
        [first, .., last] if first.speed > 0 && last.seconds - first.seconds > LONGEST_PAUSE_S => &run[..1],
        _ => run,
    });
    live.copied().collect()
}

/// The line through `points`, which are in order of their first value, and level beyond its ends.
pub(super) fn interpolate(points: impl IntoIterator<Item = (f64, f64)>, at: f64) -> f64 {
    let mut previous = None;
    for (x, y) in points {
        if x >= at {
            return previous.map_or(y, |(x0, y0)| y0 + (y - y0) * (at - x0) / (x - x0));
        }
        previous = Some((x, y));
    }
    previous.map_or(0.0, |(_, y)| y)
}

//! Finds the stretch of a period in which a series stood apart from its earlier level and noise.

use std::ops::Range;

use crate::model::metrics::stats::Distribution;

/// Fewer points than this say nothing about a series' noise.
pub(super) const FEWEST_EARLIER_POINTS: usize = 5;
pub(super) const LEAST_CHANGE_PERCENT: f64 = 10.0;
/// Even a flat series is taken to wobble by this share of its level.
const LEAST_NOISE: f64 = 0.02;
/// A stretch of this many points is more than a spike.
const LASTING_POINTS: usize = 5;

#[derive(Debug)]
pub(super) struct Shift {
    pub points: Range<usize>,
    pub before: f64,
    pub after: f64,
    /// From 0 to 1, whatever the series' unit: how far it moved, and for how much of the period.
    pub weight: f64,
}

/// `values[..split]` come before the period, and the rest lie within it. All are finite.
pub(super) fn find(values: &[f64], split: usize) -> Option<Shift> {
    let level = Distribution::of(values[..split].iter().copied())?.median();
    let mut points = furthest_stretch(values, split, level)?;
    let after = mean(&values[points.clone()]);
    let has_moved = |value: &f64| (value - level) / (after - level) > 0.5;
    let share =
        values[points.clone()].iter().filter(|value| has_moved(value)).count() as f64 / (values.len() - split) as f64;
    // A change that began a little before the period must not pass for the series' noise.
    if points.start == split {
        points.start -= values[(split / 2).max(FEWEST_EARLIER_POINTS).min(split)..split]
            .iter()
            .rev()
            .take_while(|value| has_moved(value))
            .count();
    }

    let stretch = &values[points.clone()];
    let earlier = without_spikes(&values[..points.start.min(split)], stretch)?;
    let before = mean(&earlier);
    // The steps at either edge may lie partly outside the change.
    let after = mean(if stretch.len() > LASTING_POINTS { &stretch[1..stretch.len() - 1] } else { stretch });
    let distance = (after - before).abs();
    let is_large = distance * 100.0 >= before.abs() * LEAST_CHANGE_PERCENT;
    let weight = distance / (after.abs() + before.abs()) * share.sqrt();
    (is_large && is_beyond_noise(distance, &earlier, stretch.len())).then_some(Shift { points, before, after, weight })
}

pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The most likely place of a step or a pulse. `None` if the period never leaves `level`.
fn furthest_stretch(values: &[f64], split: usize, level: f64) -> Option<Range<usize>> {
    let (mut best, mut best_merit) = (None, 0.0);
    for start in split..values.len() {
        let mut sum = 0.0;
        for (extra, value) in values[start..].iter().enumerate() {
            sum += value - level;
            let merit = sum * sum / (extra + 1) as f64;
            if merit > best_merit {
                (best, best_merit) = (Some(start..start + extra + 1), merit);
            }
        }
    }
    best
}

/// An earlier spike excuses another spike, but not a lasting change: against one, it is clipped.
fn without_spikes(earlier: &[f64], stretch: &[f64]) -> Option<Vec<f64>> {
    let spread = Distribution::of(earlier.iter().copied())?;
    let (low, high) = (spread.percentile(6), spread.percentile(95));
    let outside = stretch.iter().filter(|value| !(low..=high).contains(*value)).count();
    let is_lasting = outside >= LASTING_POINTS && outside * 5 >= stretch.len() * 4;
    let reach = high - low;
    Some(earlier.iter().map(|&value| if is_lasting { value.clamp(low - reach, high + reach) } else { value }).collect())
}

/// A test of two means. Points that follow their neighbours, as in a trend or a slow wave, count as fewer.
fn is_beyond_noise(distance: f64, earlier: &[f64], length: usize) -> bool {
    let (level, count, length) = (mean(earlier), earlier.len() as f64, length as f64);
    let squares: f64 = earlier.iter().map(|value| (value - level).powi(2)).sum();
    let products: f64 = earlier.windows(2).map(|pair| (pair[0] - level) * (pair[1] - level)).sum();
    let correlation = if squares > 0.0 { (products / squares).max(0.0) } else { 0.0 };
    let independent = |points: f64| (points * (1.0 - correlation) / (1.0 + correlation)).max(1.0);
    let noise = (squares / count).sqrt().max(level.abs() * LEAST_NOISE);
    let error = noise * (1.0 / independent(length) + 1.0 / independent(count)).sqrt();
    // Thousands of series are tried, real noise has long tails, and a short history understates it.
    distance > error * (6.0 + 10.0 / length) * (1.0 + 4.0 / count)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 60 points before the period and 30 within it. `shape` is given the index and a normal deviate.
    fn shift_of(seed: u64, mut shape: impl FnMut(f64, f64) -> f64) -> Option<Shift> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut normal = || (0..12).map(|_| random.f64()).sum::<f64>() - 6.0;
        find(&(0..90).map(|at| shape(f64::from(at), normal())).collect::<Vec<_>>(), 60)
    }

    fn found_in_1000(shape: fn(f64, f64) -> f64) -> usize {
        (0..1000).filter_map(|seed| shift_of(seed, shape)).count()
    }

    #[test]
    fn noise_trends_and_cycles_are_no_change() {
        assert_eq!(found_in_1000(|_, noise| 100.0 + 30.0 * noise), 0);
        assert_eq!(found_in_1000(|_, noise| noise), 0);
        assert_eq!(found_in_1000(|at, noise| 5.0 * at + noise), 0);
        assert_eq!(found_in_1000(|at, noise| 50.0 + 40.0 * (at / 9.0).sin() + noise), 0);
        assert_eq!(found_in_1000(|at, noise| if at % 30.0 < 2.0 { 900.0 } else { 10.0 + noise }), 0);
        assert_eq!(found_in_1000(|at, _| if at < 70.0 { 1e9 } else { 1.001e9 }), 0);
        assert!(found_in_1000(|_, noise| (0.5 * noise).exp()) <= 2);
    }

    #[test]
    fn steps_are_found_through_heavy_noise() {
        assert_eq!(found_in_1000(|at, noise| (1.0 + 0.3 * noise) * if at < 70.0 { 1e-6 } else { 3e-6 }), 1000);
        assert_eq!(found_in_1000(|at, noise| (1.0 + 0.1 * noise) * if at < 70.0 { 9e9 } else { 3e9 }), 1000);
    }

    #[test]
    fn an_earlier_spike_does_not_hide_a_lasting_change() {
        let level = |at: f64| {
            if (20.0..21.0).contains(&at) {
                5000.0
            } else if at < 70.0 {
                10.0
            } else {
                30.0
            }
        };
        let shift = shift_of(1, |at, noise| level(at) + noise).unwrap();
        assert_eq!((shift.points, shift.before.round(), shift.after.round()), (70..90, 10.0, 30.0));
    }

    #[test]
    fn a_change_from_just_before_the_period_keeps_its_start() {
        assert_eq!(shift_of(1, |at, noise| noise + if at < 52.0 { 20.0 } else { 60.0 }).unwrap().points, 52..90);
    }

    #[test]
    fn a_blip_from_zero_weighs_less_than_a_lasting_tripling() {
        let blip = shift_of(1, |at, _| f64::from((75.0..76.0).contains(&at))).unwrap();
        let tripling = shift_of(1, |at, noise| noise + if at < 70.0 { 10.0 } else { 30.0 }).unwrap();
        assert_eq!(blip.points, 75..76);
        assert!(blip.weight < tripling.weight);
    }
}

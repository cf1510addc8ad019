//! The arithmetic of summarising series. NaN is skipped throughout; an infinity is a value like any other.

use std::ops::RangeInclusive;

use super::series::Point;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Stats {
    pub min: f64,
    pub mean: f64,
    /// The first point with the greatest value.
    pub peak: Point,
}

impl Stats {
    /// `None` if every point is NaN.
    pub(crate) fn of(points: &[Point]) -> Option<Self> {
        let numbers = || points.iter().copied().filter(|point| !point.value.is_nan());
        let peak = numbers().reduce(|peak, point| if point.value > peak.value { point } else { peak })?;
        let min = numbers().map(|point| point.value).fold(f64::INFINITY, f64::min);
        let mean = numbers().map(|point| point.value).sum::<f64>() / numbers().count() as f64;
        Some(Self { min, mean, peak })
    }
}

/// Values in rising order, without NaN, and at least one.
#[derive(Debug)]
pub(crate) struct Distribution(Vec<f64>);

impl Distribution {
    pub(crate) fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<_> = values.into_iter().filter(|value| !value.is_nan()).collect();
        values.sort_by(f64::total_cmp);
        (!values.is_empty()).then_some(Self(values))
    }

    pub(crate) fn min(&self) -> f64 {
        self.0[0]
    }

    pub(crate) fn max(&self) -> f64 {
        self.0[self.0.len() - 1]
    }

    pub(crate) fn median(&self) -> f64 {
        f64::midpoint(self.0[(self.0.len() - 1) / 2], self.0[self.0.len() / 2])
    }

    /// The smallest value that `percent` of the values do not exceed.
    pub(crate) fn percentile(&self, percent: usize) -> f64 {
        self.0[(self.0.len() * percent).div_ceil(100).clamp(1, self.0.len()) - 1]
    }

    pub(crate) fn sum(&self) -> f64 {
        self.0.iter().sum()
    }

    /// Each distinct value with how often it occurs, greatest value first.
    pub(crate) fn tally(&self) -> impl Iterator<Item = (f64, usize)> {
        self.0.chunk_by(|a, b| a >= b).rev().map(|run| (run[0], run.len()))
    }
}

pub(crate) fn never_falls(points: &[Point]) -> bool {
    points.is_sorted_by(|a, b| a.value <= b.value)
}

/// One value for each of `slices` equal parts of `span_ms`; `None` where a part has no number.
///
/// A part is represented by its value furthest from the series' median, so that neither a spike nor a
/// dip is averaged away. A series that only rises or only falls has neither, and is sampled evenly
/// from its first value to its last.
pub(crate) fn trace(points: &[Point], span_ms: &RangeInclusive<i64>, slices: usize) -> Vec<Option<f64>> {
    let median = Distribution::of(points.iter().map(|point| point.value)).map_or(0.0, |values| values.median());
    let is_steady = never_falls(points) || points.is_sorted_by(|a, b| a.value >= b.value);
    let length = span_ms.end().abs_diff(*span_ms.start()) + 1;

    let mut best: Vec<Option<(f64, f64)>> = vec![None; slices];
    for point in points.iter().filter(|point| !point.value.is_nan() && span_ms.contains(&point.unix_ms)) {
        let offset = point.unix_ms.abs_diff(*span_ms.start());
        let index = usize::try_from(u128::from(offset) * slices as u128 / u128::from(length)).unwrap_or(usize::MAX);
        let merit = if is_steady {
            -(offset as f64 / length as f64 * slices.saturating_sub(1) as f64 - index as f64).abs()
        } else if median.is_finite() {
            (point.value - median).abs()
        } else {
            -point.value.abs()
        };
        if let Some(kept) = best.get_mut(index)
            && kept.is_none_or(|(kept_merit, _)| merit >= kept_merit)
        {
            *kept = Some((merit, point.value));
        }
    }
    best.into_iter().map(|kept| kept.map(|(_, value)| value)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::metrics::series::Series;

    fn points(values: &[f64]) -> Vec<Point> {
        Series::made_up(&[], values).points
    }

    #[test]
    fn nan_is_skipped_and_the_first_peak_is_reported() {
        let stats = Stats::of(&points(&[1.0, f64::NAN, 4.0, 4.0, -1.0])).unwrap();
        assert_eq!(stats, Stats { min: -1.0, mean: 2.0, peak: Point { unix_ms: 120_000, value: 4.0 } });
        assert_eq!(Stats::of(&points(&[f64::NAN])), None);
    }

    #[test]
    fn a_distribution_ranks_its_values() {
        let values = Distribution::of((1..=10).rev().map(f64::from).chain([f64::NAN])).unwrap();
        assert_eq!(
            vec![values.min(), values.median(), values.percentile(90), values.max(), values.sum()],
            [1.0, 5.5, 9.0, 10.0, 55.0]
        );
        assert_eq!(Distribution::of([1.0, 0.0, 1.0]).unwrap().tally().collect::<Vec<_>>(), [(1.0, 2), (0.0, 1)]);
    }

    #[test]
    fn a_trace_keeps_spikes_dips_and_gaps() {
        let values = [5.0, 90.0, 5.0, 5.0, 5.0, 5.0, 0.0, 5.0, 5.0];
        assert_eq!(trace(&points(&values), &(0..=660_000), 4), [Some(90.0), Some(5.0), Some(0.0), None]);
    }

    #[test]
    fn a_counter_is_traced_from_its_first_value_to_its_last() {
        let values: Vec<_> = (0..12).map(f64::from).collect();
        assert_eq!(trace(&points(&values), &(0..=660_000), 4), [0.0, 4.0, 7.0, 11.0].map(Some));
    }

    proptest::proptest! {
        #[test]
        fn a_lone_spike_survives_anywhere(length in 3..300_usize, at in 0..300_usize, slices in 2..30_usize, spike in -1e9..1e9_f64) {
            let mut values = vec![1.0; length];
            values[at % length] = spike;
            let points = points(&values);
            proptest::prop_assert!(trace(&points, &(0..=points[length - 1].unix_ms), slices).contains(&Some(spike)));
        }
    }
}

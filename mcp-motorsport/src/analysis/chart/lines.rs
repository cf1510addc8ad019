//! Lines that several charts draw: a value by lap, and the gap between two cars.

use std::collections::BTreeMap;

use mcp_common::chart::{Line, Panel};

use super::livery::{Livery, NEUTRAL};
use crate::analysis::timing::MOST_LAPS;

/// How far the first of `names` is behind the second, on a scale that includes 0. The `over` lines are drawn on top.
pub(crate) fn gap_panel(what: &str, [first, second]: [&str; 2], gaps: Vec<(f64, f64)>, mut over: Vec<Line>) -> Panel {
    let (low, high) = gaps.iter().fold((0.0, 0.0), |(low, high), (_, gap)| (gap.min(low), gap.max(high)));
    let label = format!("{what} (s): above 0, {second} is ahead; below 0, {first} is ahead");
    over.push(Livery::solid(Some(NEUTRAL)).line("", gaps));
    Panel::new(label, over).range(low, high)
}

/// A point for every lap up to the last, so that one with no value breaks the line.
pub(crate) fn by_lap(values: impl IntoIterator<Item = (u32, f64)>) -> Vec<(f64, f64)> {
    let values: BTreeMap<u32, f64> = values.into_iter().filter(|(lap, _)| *lap <= MOST_LAPS).collect();
    let last = values.keys().next_back().copied().unwrap_or_default();
    (0..=last).map(|lap| (f64::from(lap), values.get(&lap).copied().unwrap_or(f64::NAN))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_lap_breaks_the_line() {
        let drawn: Vec<_> = by_lap([(1, 90.0), (3, 91.0)]).iter().map(|point| point.1.is_finite()).collect();
        assert_eq!(drawn, [false, true, false, true]);
    }
}

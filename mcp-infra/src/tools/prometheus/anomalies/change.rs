//! What happened to one series in a period.

use jiff::{SignedDuration, Timestamp};

use super::counter;
use super::plan::{Periods, SHORTEST_STEP};
use super::shift::{self, FEWEST_EARLIER_POINTS, Shift};
use crate::model::metrics::series::{Labels, NAME_LABEL, Point, Series};

/// Series come and go with every deployment, so these rank below a lasting doubling or so.
const VANISHED_WEIGHT: f64 = 0.25;
const APPEARED_WEIGHT: f64 = 0.2;
/// Fewer events than this on a quiet counter may be chance.
pub(super) const FEWEST_EVENTS: f64 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Rose,
    Fell,
    Appeared,
    Vanished,
}

#[derive(Debug)]
pub(super) struct Change {
    pub labels: Labels,
    /// More than one where series that came or went together are folded.
    pub series: usize,
    pub kind: Kind,
    pub is_rate: bool,
    pub before: Option<f64>,
    pub after: Option<f64>,
    pub began: Timestamp,
    pub ended: Option<Timestamp>,
    pub weight: f64,
}

#[derive(Debug)]
pub(super) enum Outcome {
    /// It may have moved and then vanished.
    Changed(Vec<Change>),
    Steady,
    /// A quiet counter that counted fewer than [`FEWEST_EVENTS`].
    FewEvents(Labels),
    TooFewPoints,
    /// It had ended before the period.
    Gone,
}

/// `declared` is the metric's type, if the metadata has it.
pub(super) fn judge(series: &Series, declared: Option<&str>, periods: Periods) -> Outcome {
    let start_ms = periods.window.start.as_millisecond();
    let end_ms = periods.window.end.as_millisecond();
    let present = up_to_the_end(series, periods);
    let (Some(first), Some(last)) = (present.first(), present.last()) else { return Outcome::Gone };
    if last.unix_ms < start_ms - periods.step_ms() {
        return Outcome::Gone;
    }

    let numbers = finite(present);
    let is_rate = counter::is_counter(series.labels.get(NAME_LABEL).unwrap_or_default(), declared, &numbers);
    let points = if is_rate { counter::rates(&numbers) } else { numbers };
    let values: Vec<_> = points.iter().map(|point| point.value).collect();
    let split = points.partition_point(|point| point.unix_ms <= start_ms);
    let level = |values: &[f64]| (!values.is_empty()).then(|| shift::mean(values));
    let change = |kind, began, weight| Change {
        labels: series.labels.clone(),
        series: 1,
        kind,
        is_rate,
        before: level(&values[..split]),
        after: None,
        began,
        ended: None,
        weight,
    };

    if first.unix_ms > start_ms {
        let ended = (end_ms - last.unix_ms > longest_silence(present, periods)).then(|| last.time());
        let appeared = change(Kind::Appeared, first.time(), APPEARED_WEIGHT);
        return Outcome::Changed(vec![Change { after: level(&values), ended, ..appeared }]);
    }
    let vanished = absence(present, periods)
        .map(|(began, ended)| Change { ended, ..change(Kind::Vanished, began, VANISHED_WEIGHT) });
    let otherwise = |vanished: Option<Change>, outcome| vanished.map_or(outcome, |only| Outcome::Changed(vec![only]));
    if split < FEWEST_EARLIER_POINTS || split == values.len() {
        return otherwise(vanished, Outcome::TooFewPoints);
    }
    let Some(shift) = shift::find(&values, split) else { return otherwise(vanished, Outcome::Steady) };
    if is_rate && is_chance(present, shift.before, start_ms) {
        return otherwise(vanished, Outcome::FewEvents(series.labels.clone()));
    }

    // A rate describes the step that ends at its time.
    let began = if is_rate { onset(&points, &shift, periods) } else { points[shift.points.start].time() };
    let kind = if shift.after > shift.before { Kind::Rose } else { Kind::Fell };
    let rest = &values[shift.points.end..];
    let is_over = rest.len() >= 2 && (shift::mean(rest) - shift.before) / (shift.after - shift.before) < 0.25;
    let moved = Change {
        before: Some(shift.before),
        after: Some(shift.after),
        ended: is_over.then(|| points[shift.points.end - usize::from(is_rate)].time()),
        ..change(kind, began, shift.weight)
    };
    Outcome::Changed(std::iter::once(moved).chain(vanished).collect())
}

/// A rate that changed part of the way through a long step has moved by that part.
fn onset(rates: &[Point], shift: &Shift, periods: Periods) -> Timestamp {
    let (earlier, first) = (rates[shift.points.start - 1], rates[shift.points.start]);
    let later: Vec<_> = rates[shift.points.clone()].iter().skip(1).map(|point| point.value).collect();
    let part = |point: Point| ((point.value - shift.before) / (shift::mean(&later) - shift.before)).clamp(0.0, 1.0);
    let seconds = periods.step.as_secs_f64() * (1.0 - part(first) - part(earlier));
    let offset = SignedDuration::try_from_secs_f64(seconds.round()).ok().filter(|_| periods.step > SHORTEST_STEP);
    offset.and_then(|offset| earlier.time().checked_add(offset).ok()).unwrap_or(earlier.time())
}

/// The values or rates that [`judge`] compared.
pub(super) fn judged_points(series: &Series, is_rate: bool, periods: Periods) -> Vec<Point> {
    let numbers = finite(up_to_the_end(series, periods));
    if is_rate { counter::rates(&numbers) } else { numbers }
}

/// VictoriaMetrics rounds the end of a range up to a whole step.
fn up_to_the_end(series: &Series, periods: Periods) -> &[Point] {
    let end_ms = periods.window.end.as_millisecond();
    &series.points[..series.points.partition_point(|point| point.unix_ms <= end_ms)]
}

fn finite(points: &[Point]) -> Vec<Point> {
    points.iter().copied().filter(|point| point.value.is_finite()).collect()
}

fn is_chance(counts: &[Point], rate_before: f64, start_ms: i64) -> bool {
    let increases = counts.windows(2).filter(|pair| pair[1].unix_ms > start_ms);
    let events: f64 = increases.map(|pair| (pair[1].value - pair[0].value).max(0.0)).sum();
    rate_before <= 0.0 && events < FEWEST_EVENTS && events.fract() == 0.0
}

/// A series that is scraped rarely, or is often absent, is given longer before it is missed.
fn longest_silence(points: &[Point], periods: Periods) -> i64 {
    let gaps = points.windows(2).map(|pair| pair[1].unix_ms - pair[0].unix_ms);
    gaps.max().unwrap_or(0).max(periods.step_ms()) * 2 + periods.step_ms()
}

/// When the series was last seen before a silence in the period, and when it came back.
fn absence(points: &[Point], periods: Periods) -> Option<(Timestamp, Option<Timestamp>)> {
    let earlier = &points[..points.partition_point(|point| point.time() <= periods.window.start)];
    let (allowed, last) = (longest_silence(earlier, periods), points.last()?);
    if periods.window.end.as_millisecond() - last.unix_ms > allowed {
        return Some((last.time(), None));
    }
    let mut pairs = points[earlier.len().checked_sub(1)?..].windows(2);
    pairs.find(|pair| pair[1].unix_ms - pair[0].unix_ms > allowed).map(|gap| (gap[0].time(), Some(gap[1].time())))
}

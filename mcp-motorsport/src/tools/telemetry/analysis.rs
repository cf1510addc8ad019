//! What is worked out about a lap, or about two, as plain values.

use super::braking::{self, Zone};
use super::choice::ChosenLap;
use super::delta::{Alignment, Stretch, Unaligned};
use super::trace::Trace;
use crate::model::millis::Millis;

pub(super) struct TracedLap<'a> {
    pub chosen: ChosenLap<'a>,
    pub trace: Trace,
    pub zones: Vec<Zone>,
}

impl<'a> TracedLap<'a> {
    pub(super) fn new(chosen: ChosenLap<'a>, trace: Trace) -> Self {
        Self { chosen, zones: braking::zones(&trace), trace }
    }

    pub(super) fn lowest_speed(&self) -> u16 {
        self.trace.lowest_speed(0.0..f64::INFINITY).unwrap_or_default()
    }
}

/// The end of a sector at which both laps were timed.
pub(super) struct Line {
    /// Counted from 1.
    pub sector: usize,
    pub metres: f64,
    pub timed_gap: Millis,
    /// What the car data alone gives, anchored only at the start and finish: a measure of its error.
    pub unanchored_gap: Option<f64>,
}

pub(super) struct LapComparison<'a> {
    pub other: &'a TracedLap<'a>,
    pub gap: Millis,
    pub lines: Vec<Line>,
    pub alignment: Result<Alignment<'a>, Unaligned>,
    /// Empty without an alignment.
    pub stretches: Vec<Stretch>,
}

impl<'a> LapComparison<'a> {
    pub(super) fn new(run: &'a TracedLap<'a>, other: &'a TracedLap<'a>) -> Self {
        let splits = run.chosen.splits().into_iter().zip(other.chosen.splits());
        let timed: Vec<_> = (1..).zip(splits).filter_map(|(sector, (own, its))| Some((sector, [own?, its?]))).collect();
        let align = |lines: &[[f64; 2]]| {
            if run.chosen.lap.from_the_grid || other.chosen.lap.from_the_grid {
                return Err(Unaligned::Grid);
            }
            Alignment::new([&run.trace, &other.trace], lines)
        };
        let unanchored = align(&[]).ok();
        let line = |&(sector, [own, its]): &(usize, [Millis; 2])| {
            let metres = run.trace.metres_at(own.seconds());
            let unanchored_gap = unanchored.as_ref().map(|alignment| alignment.gap_at(metres));
            Line { sector, metres, timed_gap: own - its, unanchored_gap }
        };
        let alignment = align(&timed.iter().map(|(_, times)| times.map(Millis::seconds)).collect::<Vec<_>>());
        Self {
            other,
            gap: run.chosen.time - other.chosen.time,
            lines: timed.iter().map(line).collect(),
            stretches: alignment.as_ref().map(|alignment| alignment.stretches(&run.zones)).unwrap_or_default(),
            alignment,
        }
    }
}

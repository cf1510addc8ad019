//! Two laps side by side, by distance.
//!
//! Distance from speed drifts by a few metres, and differently in each car. So the other lap is stretched to meet the
//! first at the timing lines, where both cars are known to have been at the same place.

use super::braking::Zone;
use super::trace::{Trace, interpolate};

/// A longer hole can hide a whole corner.
const LONGEST_HOLE_S: f64 = 3.0;
/// Sound laps of one circuit measure within about 2% of each other.
const MOST_LENGTH_MISMATCH: f64 = 0.03;
/// A few metres of drift are worth too much time at a lower speed, so no stretch ends there.
const LEAST_BOUNDARY_KMH: u16 = 150;
const SHORTEST_STRETCH_M: f64 = 150.0;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Unaligned {
    /// The cars began from different places.
    Grid,
    Hole,
    Lengths,
}

pub(super) struct Alignment<'a> {
    driver: &'a Trace,
    other: &'a Trace,
    /// The same places, in the driver's metres and in the other's.
    anchors: Vec<(f64, f64)>,
}

/// From one braking point to the next: a corner or several, and the straight after.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    pub from: f64,
    pub to: f64,
    pub lowest_speeds: [Option<u16>; 2],
    pub gap_before: f64,
    pub gap_after: f64,
}

impl Stretch {
    pub(super) fn lost(&self) -> f64 {
        self.gap_after - self.gap_before
    }
}

impl<'a> Alignment<'a> {
    /// `lines` has both cars' times at each sector line. Without any, only the start and the finish are anchored.
    pub(super) fn new([driver, other]: [&'a Trace; 2], lines: &[[f64; 2]]) -> Result<Self, Unaligned> {
        if driver.holes.iter().chain(&other.holes).any(|hole| hole.end - hole.start > LONGEST_HOLE_S) {
            return Err(Unaligned::Hole);
        }
        if (driver.length() / other.length()).ln().abs() > MOST_LENGTH_MISMATCH {
            return Err(Unaligned::Lengths);
        }
        let times = [[0.0; 2]].into_iter().chain(lines.iter().copied()).chain([[driver.duration, other.duration]]);
        let anchors = times.map(|[own, others]| (driver.metres_at(own), other.metres_at(others))).collect();
        Ok(Self { driver, other, anchors })
    }

    /// When the other car reached this point of the driver's lap.
    pub(super) fn others_seconds(&self, metres: f64) -> f64 {
        if metres >= self.driver.length() {
            return self.other.duration;
        }
        self.other.seconds_at(interpolate(self.anchors.iter().copied(), metres))
    }

    /// Where on the driver's lap the other car was at this time.
    pub(super) fn others_metres(&self, seconds: f64) -> f64 {
        interpolate(self.anchors.iter().map(|&(own, others)| (others, own)), self.other.metres_at(seconds))
    }

    /// Positive when the driver is behind.
    pub(super) fn gap_at(&self, metres: f64) -> f64 {
        self.driver.seconds_at(metres) - self.others_seconds(metres)
    }

    /// The whole lap, cut at the driver's fast braking points.
    pub(super) fn stretches(&self, zones: &[Zone]) -> Vec<Stretch> {
        let length = self.driver.length();
        let (mut cuts, mut last) = (vec![0.0], 0.0);
        for zone in zones.iter().filter(|zone| zone.entry.speed >= LEAST_BOUNDARY_KMH) {
            let cut = self.driver.metres_at(zone.entry.seconds);
            if (cut - last).min(length - cut) >= SHORTEST_STRETCH_M {
                cuts.push(cut);
                last = cut;
            }
        }
        cuts.push(length);
        let stretch = |(&from, &to): (&f64, &f64)| Stretch {
            from,
            to,
            lowest_speeds: [
                self.driver.lowest_speed(self.driver.seconds_at(from)..self.driver.seconds_at(to)),
                self.other.lowest_speed(self.others_seconds(from)..self.others_seconds(to)),
            ],
            gap_before: self.gap_at(from),
            gap_after: self.gap_at(to),
        };
        cuts.iter().zip(&cuts[1..]).map(stretch).collect()
    }
}

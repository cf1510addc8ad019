//! The braking zones of a lap.

use super::trace::Trace;
use crate::model::car_data::Sample;

/// A dab of the brake that sheds less is not a zone.
const LEAST_SHED_KMH: u16 = 10;
/// Once the car has gained this much, the corner is behind it.
const PICK_UP_KMH: u16 = 10;

#[derive(Clone, Copy, Debug)]
pub(super) struct Zone {
    /// The last sample before the brake went on, or the first after if that is faster.
    pub entry: Sample,
    /// The slowest, which often comes after the brake is released.
    pub apex: Sample,
}

pub(super) fn zones(trace: &Trace) -> Vec<Zone> {
    let samples = &trace.samples;
    let (mut zones, mut next) = (Vec::new(), 0);
    while let Some(first) = (next..samples.len()).find(|&index| samples[index].braking == Some(true)) {
        let mut apex = first;
        next = first + 1;
        // Braking again before the car has picked up speed belongs to the same zone.
        while let Some(sample) = samples.get(next) {
            if sample.speed < samples[apex].speed {
                apex = next;
            } else if sample.speed >= samples[apex].speed + PICK_UP_KMH && sample.braking != Some(true) {
                break;
            }
            next += 1;
        }
        let before = samples[first.saturating_sub(1)];
        let entry = if before.speed >= samples[first].speed { before } else { samples[first] };
        if entry.speed >= samples[apex].speed + LEAST_SHED_KMH {
            zones.push(Zone { entry, apex: samples[apex] });
        }
    }
    zones
}

//! Two cars side by side. A gap is the first car's time minus the second's, so positive is slower.

use super::model::{Car, Lap, Part, Timed, Timing};
use crate::model::millis::Millis;
use crate::model::session_kind::SessionKind;

/// With fewer, one lap in traffic moves the median.
pub(crate) const FEWEST_CLEAN_LAPS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::struct_field_names, reason = "a gap is what the other fields explain")]
pub(crate) struct Gap {
    pub part: Part,
    /// The two times whose difference is the gap. A median of differences has none.
    pub times: [Option<Millis>; 2],
    pub gap: Option<Millis>,
    /// How many laps a median rests on.
    pub laps: Option<usize>,
}

pub(crate) type Gaps = [Gap; 4];

/// What a comparison rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    /// Each car's official lap in this phase of qualifying.
    Phase(usize),
    /// The median of same-lap differences, over laps that were clean for both.
    CleanLaps,
    BestLaps,
    /// A race with only this many laps clean for both, which leaves the best laps.
    TooFewCleanLaps(usize),
    /// Qualifying with no phase in which both set a time, or not the phase asked for.
    NoCommonPhase,
}

/// `phase` picks a phase of qualifying instead of the last in which both set a time.
pub(crate) fn compare(timing: &Timing, kind: SessionKind, cars: [&Car; 2], phase: Option<usize>) -> (Basis, Gaps) {
    if kind.is_race() {
        let gaps = Part::ALL.map(|part| median_gap(cars, part));
        return match gaps[3] {
            Gap { gap: None, laps, .. } => (Basis::TooFewCleanLaps(laps.unwrap_or_default()), on_best_laps(cars)),
            _ => (Basis::CleanLaps, gaps),
        };
    }
    if !kind.is_qualifying() || !timing.has_official_times() {
        return (Basis::BestLaps, on_best_laps(cars));
    }
    let mut phases = (0..cars[0].official_times.len()).filter(|&each| phase.is_none_or(|asked| asked == each));
    match phases.rfind(|&phase| cars.iter().all(|car| car.official_lap(phase).is_some())) {
        Some(phase) => (Basis::Phase(phase), on_laps(cars.map(|car| car.official_lap(phase)))),
        None => (Basis::NoCommonPhase, on_laps([None, None])),
    }
}

pub(crate) fn on_best_laps(cars: [&Car; 2]) -> Gaps {
    on_laps(cars.map(Car::best_lap))
}

/// Each car's best time for each sector, from whichever lap.
pub(crate) fn on_best_sectors(cars: [&Car; 2]) -> [Gap; 3] {
    [0, 1, 2].map(Part::Sector).map(|part| direct_gap(part, cars.map(|car| Some(car.best(part)?.time))))
}

fn on_laps(laps: [Option<Timed>; 2]) -> Gaps {
    Part::ALL.map(|part| direct_gap(part, laps.map(|lap| lap?.part(part))))
}

fn direct_gap(part: Part, times: [Option<Millis>; 2]) -> Gap {
    Gap { part, times, gap: times[0].zip(times[1]).map(|(first, second)| first - second), laps: None }
}

/// Laps of the same number that were clean for both cars.
pub(crate) fn clean_pairs(cars: [&Car; 2]) -> impl Iterator<Item = [&Lap; 2]> {
    let pairs = cars[0].laps.iter().filter_map(move |lap| Some([lap, cars[1].lap(lap.number)?]));
    pairs.filter(|pair| pair.iter().all(|lap| lap.is_clean()))
}

/// Each car's own median is left out: the two come from different laps, and can differ by far more than the gap.
pub(crate) fn median_gap(cars: [&Car; 2], part: Part) -> Gap {
    let gaps: Vec<_> = clean_pairs(cars).filter_map(|[a, b]| Some(a.part(part)? - b.part(part)?)).collect();
    let laps = gaps.len();
    Gap { part, times: [None; 2], gap: Millis::median(gaps).filter(|_| laps >= FEWEST_CLEAN_LAPS), laps: Some(laps) }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::analysis::timing::fixtures::{Feed, message};

    fn compared(feed: &Feed, kind: SessionKind, phase: Option<usize>) -> (Basis, Gaps) {
        let timing = feed.timing(kind);
        compare(&timing, kind, [timing.car(7), timing.car(8)], phase)
    }

    fn qualifying() -> Feed {
        let feed = Feed::default().car(7, &[91.0, 90.4, 89.0]).car(8, &[90.1, 90.5]);
        feed.result(7, json!([91.0, 90.4, 89.0])).result(8, json!([90.1, 90.5, null]))
    }

    #[test]
    fn qualifying_uses_the_last_common_phase_unless_asked_for_another() {
        let lap_gap = |phase| {
            let (basis, gaps) = compared(&qualifying(), SessionKind::Qualifying, phase);
            (basis, gaps[3].gap)
        };
        assert_eq!(lap_gap(None), (Basis::Phase(1), Some(Millis(-100))));
        assert_eq!(lap_gap(Some(0)), (Basis::Phase(0), Some(Millis(900))));
        assert_eq!(lap_gap(Some(2)), (Basis::NoCommonPhase, None));
    }

    #[test]
    fn a_missing_sector_is_not_derived() {
        let mut feed = qualifying();
        feed.laps[1].duration_sector_1 = None;
        let (_, gaps) = compared(&feed, SessionKind::Qualifying, None);
        assert_eq!(gaps.map(|gap| gap.gap), [None, Some(Millis(0)), Some(Millis(-100)), Some(Millis(-100))]);
    }

    #[test]
    fn a_deleted_lap_counts_for_pace_but_not_as_a_best() {
        let mut feed = Feed::default().car(7, &[99.0, 88.0, 90.2, 90.2, 90.3, 95.0]).car(8, &[90.0; 6]);
        feed.control.push(message(300, "CAR 7 (AAA) TIME 1:28.000 DELETED"));
        let (basis, gaps) = compared(&feed, SessionKind::Sprint, None);
        assert_eq!((basis, gaps[3].gap, gaps[3].laps), (Basis::CleanLaps, Some(Millis(200)), Some(5)));
        let (basis, gaps) = compared(&feed, SessionKind::Practice(1), None);
        assert_eq!((basis, gaps[3].gap), (Basis::BestLaps, Some(Millis(200))));
    }

    #[test]
    fn four_clean_laps_are_too_few() {
        let feed = Feed::default().car(7, &[90.0; 5]).car(8, &[91.0; 9]);
        assert_eq!(compared(&feed, SessionKind::Race, None).0, Basis::TooFewCleanLaps(4));
    }
}

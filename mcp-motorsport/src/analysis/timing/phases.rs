//! Ties the official times of qualifying and practice to laps. The lap feed itself names no phase.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{Car, Lap};
use crate::sources::openf1::ControlRow;

/// From the start of the first official lap of a phase to the start of the last.
type Window = (Timestamp, Timestamp);

pub(super) fn mark<'a>(cars: impl Iterator<Item = &'a mut Car>, control: &[ControlRow]) {
    let mut cars: Vec<_> = cars.collect();
    let mut windows: BTreeMap<usize, Window> = BTreeMap::new();
    for car in &mut cars {
        mark_official_laps(car);
        for (phase, start) in car.laps.iter().filter_map(|lap| lap.phase.zip(lap.start)) {
            let window = windows.entry(phase).or_insert((start, start));
            *window = (window.0.min(start), window.1.max(start));
        }
    }
    let flags: Vec<_> =
        control.iter().filter(|row| row.flag.as_deref() == Some("CHEQUERED")).filter_map(|row| row.date).collect();
    let phases = cars.iter().map(|car| car.official_times.len()).max().unwrap_or_default();

    for Car { laps, official_times, .. } in cars {
        // Cars go back to the pits between phases, so a run belongs to one.
        for run in laps.chunk_by_mut(|lap, next| !next.out_lap && next.number - 1 == lap.number) {
            let phase = if phases == 1 { Some(0) } else { phase_of(run, &windows, &flags, phases) };
            for lap in run {
                lap.phase = lap.phase.or(phase);
                let official = lap.phase.and_then(|phase| *official_times.get(phase)?);
                // The result knows of deletions whose message was lost.
                if let Some((time, official)) = lap.time.zip(official).filter(|_| !lap.out_lap && !lap.in_lap) {
                    lap.deleted |= time < official;
                }
            }
        }
    }
}

fn mark_official_laps(car: &mut Car) {
    let mut after = 0;
    let last = car.laps.last().map(|lap| lap.number);
    for (phase, time) in car.official_times.iter().enumerate().filter(|(_, time)| time.is_some()) {
        let same_time = car.laps.iter_mut().filter(|lap| lap.number > after && lap.time == *time);
        if let Some(lap) = same_time.min_by_key(|lap| lap.deleted) {
            (lap.phase, lap.official, lap.deleted) = (Some(phase), true, false);
            // A last lap is taken for an in-lap by its slowness, which rain can cause too.
            lap.in_lap &= Some(lap.number) != last;
            after = lap.number;
        }
    }
}

/// `None` for a run between two windows when no chequered flag tells which side it is on.
fn phase_of(run: &[Lap], windows: &BTreeMap<usize, Window>, flags: &[Timestamp], phases: usize) -> Option<usize> {
    if let Some(phase) = run.iter().find_map(|lap| lap.phase) {
        return Some(phase);
    }
    let (first, last) = (run.iter().find_map(|lap| lap.start)?, run.iter().rev().find_map(|lap| lap.start)?);
    let before = windows.iter().rfind(|(_, window)| window.1 < first);
    let after = windows.iter().find(|(_, window)| window.1 >= first);
    match (before, after) {
        (_, Some((&phase, window))) if phase == 0 || window.0 <= last => Some(phase),
        (Some((&phase, _)), None) if phase + 1 == phases => Some(phase),
        (Some((&phase, window)), after) => {
            let flag = flags.iter().filter(|&&flag| flag > window.0).min()?;
            let next = after.filter(|(next, window)| **next == phase + 1 && *flag < window.0);
            if first < *flag {
                (next.is_some() || after.is_none()).then_some(phase)
            } else {
                next.map(|(next, _)| *next)
            }
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::analysis::timing::Timing;
    use crate::analysis::timing::fixtures::{Feed, flag};
    use crate::model::session_kind::SessionKind;

    /// Three runs of two laps. The second sets no official time.
    fn three_runs() -> Feed {
        Feed::default()
            .car(7, &[200.0, 91.0, 200.0, 90.0, 200.0, 90.5, 120.0])
            .out_laps(7, &[1, 3, 5])
            .result(7, serde_json::json!([91.0, 90.5, null]))
    }

    fn phases(timing: &Timing) -> Vec<Option<usize>> {
        timing.car(7).laps.iter().map(|lap| lap.phase).collect()
    }

    #[test]
    fn a_run_between_phases_has_none_unless_a_flag_places_it() {
        let (q1, q2) = (Some(0), Some(1));
        assert_eq!(phases(&three_runs().timing(SessionKind::Qualifying)), [q1, q1, None, None, q2, q2, q2]);
        for (flag_at, phase) in [(280, q2), (570, q1)] {
            let mut feed = three_runs();
            feed.control.push(flag(flag_at, "CHEQUERED"));
            assert_eq!(phases(&feed.timing(SessionKind::Qualifying)), [q1, q1, phase, phase, q2, q2, q2]);
        }
    }

    #[test]
    fn a_lap_quicker_than_the_official_time_did_not_count() {
        let feed = Feed::default().car(7, &[200.0, 89.0, 90.0, 120.0]).out_laps(7, &[1]);
        let timing = feed.result(7, serde_json::json!(90.0)).timing(SessionKind::Practice(2));
        assert!(timing.car(7).laps[1].deleted);
        assert_eq!(timing.car(7).best_lap().unwrap().lap.unwrap().number, 3);
    }
}

//! Notes on what is missing from a car's laps, or was left out of its figures.

use mcp_common::text;

use super::discrepancies;
use super::model::{Car, Dropped, Lap, Part, Timed, Timing};

/// "lap 4", "laps 1–3 and 9". `None` if there are none.
pub(crate) fn lap_list(numbers: impl IntoIterator<Item = u32>) -> Option<String> {
    let numbers: Vec<_> = numbers.into_iter().collect();
    let runs = numbers.chunk_by(|one, next| one.checked_add(1) == Some(*next)).map(|run| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => text::list(run),
    });
    let plural = if numbers.len() == 1 { "" } else { "s" };
    (!numbers.is_empty()).then(|| format!("lap{plural} {}", text::list(runs)))
}

pub(crate) fn laps_where(car: &Car, test: impl Fn(&Lap) -> bool) -> Option<String> {
    lap_list(car.laps.iter().filter(|lap| test(lap)).map(|lap| lap.number))
}

pub(crate) fn caveats(timing: &Timing, car: &Car, name: &str, is_race: bool) -> Vec<String> {
    let mut notes = discrepancies::notes(&[(name.to_owned(), car)]);
    if let Some(laps) = lap_list(car.missing_laps()).filter(|_| timing.has_laps()) {
        notes.push(format!("OpenF1 has no record of {name}'s {laps}."));
    }
    let official = (0..car.official_times.len()).filter_map(|phase| car.official_lap(phase));
    for Timed { time, .. } in official.filter(|timed| timed.lap.is_none() && timing.has_laps()) {
        notes.push(format!("{name}'s {time} is in the result but not among the laps, so its sectors are unknown."));
    }
    let untimed =
        |lap: &Lap| lap.is_clean() && lap.dropped.is_none() && Part::ALL.iter().any(|&part| lap.part(part).is_none());
    if let Some(laps) = laps_where(car, untimed) {
        notes.push(format!("OpenF1 lacks a time or a sector of {name}'s {laps}."));
    }
    for (dropped, what) in
        [(Dropped::Sectors, "sectors are"), (Dropped::Time, "lap time, which the clock contradicts too, is")]
    {
        if let Some(laps) = laps_where(car, |lap| lap.dropped == Some(dropped)) {
            notes.push(format!(
                "OpenF1's sectors do not add up to the time of {name}'s {laps}, so the {what} left out."
            ));
        }
    }
    if let Some(laps) = laps_where(car, |lap| lap.stopped && is_race) {
        notes.push(format!(
            "{name} stood still for minutes on {laps}, as under a red flag; that is not counted as pace."
        ));
    }
    let quickest_deleted =
        car.laps.iter().filter(|lap| lap.deleted && !lap.out_lap).filter_map(|lap| Some((lap.time?, lap.number))).min();
    if let Some((time, number)) =
        quickest_deleted.filter(|(time, _)| car.best_lap().is_none_or(|best| *time < best.time))
    {
        notes.push(format!("{name}'s {time} on lap {number} was deleted, so it is not the best lap."));
    }
    if car.retired {
        let after = car.laps_completed.map(|laps| format!(" after {}", text::count(laps as usize, "lap")));
        notes.push(format!("{name} retired{}.", after.unwrap_or_default()));
    }
    if car.disqualified {
        notes.push(format!("{name} was disqualified from this session."));
    }
    notes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_of_laps_are_ranges() {
        assert_eq!(lap_list([]), None);
        assert_eq!(lap_list([4]).unwrap(), "lap 4");
        assert_eq!(lap_list([1, 2, 3, 7, 9, 10]).unwrap(), "laps 1–3, 7 and 9–10");
    }
}

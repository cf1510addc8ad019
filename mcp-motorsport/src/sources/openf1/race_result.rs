//! Repairs the result of a race: disqualifications and late retirements that are not marked, and points that are missing.
//!
//! Until 2025 a disqualified car's row only loses its position. If it was first over the line, the gaps stay measured to it, and the
//! new winner's gap is taken for the winning time.

use serde_json::Value;

use super::ResultRow;
use crate::model::millis::Millis;

/// No lap of any circuit is this quick.
const SHORTEST_LAP: Millis = Millis(30_000);

/// From 2022 to 2025, every classified car this far behind had retired.
const LAPS_SHORT_OF_A_RETIRED_CAR: u64 = 5;
/// The highest session key of 2025. Later, a car that far behind may be a slow finisher, so OpenF1's mark stands.
const LAST_CHECKED_SESSION: u32 = 10_033;
/// The last places that score in a sprint and in a race.
const SCORING_PLACES: (u32, u32) = (8, 10);

/// In order of position, the unclassified last, with every gap and time to the classified winner.
pub(crate) fn repaired(rows: &[ResultRow]) -> Vec<ResultRow> {
    let mut rows = rows.to_vec();
    rows.sort_by_key(|row| (row.position.is_none(), row.position));
    let Some(winner) = rows.iter().find(|row| row.position == Some(1) && row.dsq != Some(true)).cloned() else {
        return rows;
    };
    let distance = u64::from(winner.number_of_laps.unwrap_or_default());
    for row in &mut rows {
        let was_running = row.dnf == Some(false) && row.dns != Some(true) && row.dsq != Some(true);
        // Nine tenths of the distance are enough to be classified.
        let went_far_enough = row.number_of_laps.is_some_and(|laps| laps > 0 && u64::from(laps) >= distance * 9 / 10);
        if row.position.is_none() && was_running && went_far_enough {
            (row.dsq, row.is_dsq_inferred) = (Some(true), true);
        }
        let stopped_early =
            row.number_of_laps.is_some_and(|laps| u64::from(laps) + LAPS_SHORT_OF_A_RETIRED_CAR <= distance);
        let is_checked = row.session_key.is_some_and(|key| key <= LAST_CHECKED_SESSION);
        if row.position.is_some() && was_running && stopped_early && is_checked {
            (row.dnf, row.is_dnf_inferred) = (Some(true), true);
        }
    }
    let has_none_within = |row: &ResultRow, last| row.points == Some(0.0) && row.position.is_some_and(|at| at <= last);
    if winner.points.is_some_and(|points| points > 0.0) && rows.iter().any(|row| has_none_within(row, SCORING_PLACES.0))
    {
        for row in rows.iter_mut().filter(|row| has_none_within(row, SCORING_PLACES.1)) {
            (row.points, row.are_points_lost) = (None, true);
        }
    }
    if rows.iter().any(|row| row.dsq == Some(true)) {
        measure_from(&winner, &mut rows);
    }
    rows
}

fn measure_from(winner: &ResultRow, rows: &mut [ResultRow]) {
    let least_time = Millis(SHORTEST_LAP.0 * i64::from(winner.number_of_laps.unwrap_or(1)));
    let stated = winner.times().first().copied().flatten();
    let Some(behind) = winner.gap().or(stated.filter(|&time| time < least_time)) else { return };
    // The car that was first over the line has its whole time for a gap.
    let first_home = rows.iter().filter_map(ResultRow::gap).find(|&gap| gap >= least_time);
    let winning_time = stated.filter(|&time| time >= least_time).or(first_home.map(|time| time + behind));
    let seconds = |time: Option<Millis>| time.map_or(Value::Null, |time| time.seconds().into());
    for row in rows {
        let gap = if row.driver_number == winner.driver_number {
            Some(Millis(0))
        } else if row.gap_to_leader.is_number() {
            row.gap().filter(|&gap| gap < least_time).map(|gap| gap - behind)
        } else {
            continue;
        };
        row.gap_to_leader = seconds(gap);
        row.duration = seconds(winning_time.zip(gap).map(|(time, gap)| time + gap));
    }
}

/// Says what was repaired by inference, if anything was.
pub(crate) fn inference_note(rows: &[ResultRow], name: impl Fn(u32) -> String) -> Option<String> {
    let say = |is_meant: fn(&ResultRow) -> bool, before: &str, after: &str| {
        let names = mcp_common::text::list(rows.iter().filter(|row| is_meant(row)).map(|row| name(row.driver_number)));
        (!names.is_empty()).then(|| format!("{before} {names} {after}"))
    };
    let sentences = [
        say(
            |row| row.is_dsq_inferred,
            "OpenF1 does not mark",
            "as disqualified; it is inferred from a finish with no place in the result.",
        ),
        say(|row| row.is_dnf_inferred, "OpenF1 does not mark", "as retired; it is inferred from the laps completed."),
        say(|row| row.are_points_lost, "OpenF1 gives", "0 points in a scoring place, so those points are left out."),
    ];
    sentences.into_iter().flatten().reduce(|note, sentence| format!("{note} {sentence}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_retired(session_key: u32, laps_behind: u32) -> bool {
        let row = |position, laps| ResultRow {
            session_key: Some(session_key),
            driver_number: position,
            position: Some(position),
            number_of_laps: Some(laps),
            dnf: Some(false),
            ..ResultRow::default()
        };
        repaired(&[row(1, 71), row(2, 71 - laps_behind)])[1].dnf == Some(true)
    }

    #[test]
    fn laps_behind_mean_a_retirement_only_in_the_seasons_checked() {
        let (austria_2024, first_of_2026) = (9550, 11_227);
        assert!(is_retired(austria_2024, 7));
        assert!(!is_retired(austria_2024, 4));
        assert!(!is_retired(first_of_2026, 5));
    }
}

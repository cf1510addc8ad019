//! Which tyres a car was on, lap by lap.

use std::ops::RangeInclusive;

use super::Lap;
use crate::sources::openf1::StintRow;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stint {
    pub laps: RangeInclusive<u32>,
    /// In lower case; `None` when the feed does not know.
    pub compound: Option<String>,
    pub age_at_start: Option<u32>,
}

impl Stint {
    pub(crate) fn is_wet(&self) -> bool {
        matches!(self.compound.as_deref(), Some("intermediate" | "wet"))
    }

    /// Laps that the set had done when this one began.
    pub(crate) fn age_on(&self, lap: u32) -> Option<u32> {
        self.age_at_start?.checked_add(lap.checked_sub(*self.laps.start())?)
    }
}

/// One car's stints outside a race, with each lap in at most one.
///
/// The feed starts a stint on the out-lap in some sessions and on the in-lap in others, so the out-laps decide.
pub(super) fn stints<'a>(rows: impl Iterator<Item = &'a StintRow>, laps: &[Lap]) -> Vec<Stint> {
    let mut rows: Vec<_> = rows.filter_map(|row| Some((row.lap_start?, row))).collect();
    rows.sort_by_key(|(start, row)| (*start, row.stint_number));
    let is_out_lap = |number: u32| laps.iter().any(|lap| lap.number == number && lap.out_lap);

    let mut stints: Vec<Stint> = Vec::new();
    let mut previous_end = None;
    for (start, row) in rows {
        let next = start.saturating_add(1);
        let earliest = stints.last().map_or(0, |previous| *previous.laps.start());
        let opens_session = start <= 1 && stints.is_empty() && row.stint_number.is_none_or(|number| number <= 1);
        let first = match [start, next].into_iter().find(|&lap| lap > earliest && is_out_lap(lap)) {
            Some(out_lap) if !opens_session => out_lap,
            _ => start,
        };
        if let Some(previous) = stints.last_mut() {
            let adjoins = previous_end.is_some_and(|end: u32| start <= end.saturating_add(1));
            let last = if adjoins { u32::MAX } else { *previous.laps.end() };
            previous.laps = earliest..=last.min(first.saturating_sub(1));
        }
        stints.push(Stint {
            laps: first..=last_lap(first, row.lap_end, laps),
            compound: row.known_compound(),
            age_at_start: row.tyre_age_at_start,
        });
        previous_end = row.lap_end;
    }
    stints.retain(|stint| !stint.laps.is_empty());
    stints
}

/// Where a stint ends when no later stint says so.
fn last_lap(first: u32, stated: Option<u32>, laps: &[Lap]) -> u32 {
    let mut later = laps.iter().filter(|lap| lap.number > first);
    let Some(stated) = stated else {
        return later.take_while(|lap| !lap.out_lap).last().map_or(first, |lap| lap.number);
    };
    match later.find(|lap| lap.number == stated && lap.out_lap || lap.number > stated) {
        Some(lap) if lap.number == stated => stated - 1,
        // A retired car's stint leaves out the lap on which it stopped.
        Some(lap) if lap.number - 1 == stated && lap.unfinished && !lap.out_lap => lap.number,
        _ => stated,
    }
}

#[cfg(test)]
mod tests {
    use crate::analysis::timing::fixtures::Feed;
    use crate::model::session_kind::SessionKind;

    fn tyres(kind: SessionKind, out_laps: &[u32], stints: &[(u32, u32, &str)]) -> String {
        let timing = Feed::default().car(7, &[90.0; 6]).out_laps(7, out_laps).stints(7, stints).timing(kind);
        let initial = |lap| timing.car(7).stint_on(lap)?.compound.as_ref()?.chars().next();
        (1..=6).map(|lap| initial(lap).unwrap_or('?')).collect()
    }

    #[test]
    fn a_boundary_lap_goes_to_the_tyres_it_was_driven_on() {
        assert_eq!(tyres(SessionKind::Race, &[4], &[(1, 3, "SOFT"), (3, 6, "HARD")]), "ssshhh");
        assert_eq!(tyres(SessionKind::Race, &[4], &[(1, 3, "SOFT"), (4, 6, "HARD")]), "ssshhh");
        assert_eq!(tyres(SessionKind::Race, &[4], &[(1, 2, "SOFT"), (3, 6, "HARD")]), "ssshhh");
        assert_eq!(tyres(SessionKind::Qualifying, &[1, 4], &[(1, 4, "SOFT"), (4, 6, "HARD")]), "ssshhh");
    }

    #[test]
    fn one_lap_stints_survive() {
        assert_eq!(tyres(SessionKind::Race, &[1, 2], &[(1, 1, "SOFT"), (1, 6, "HARD")]), "shhhhh");
        assert_eq!(tyres(SessionKind::Race, &[3, 4], &[(1, 2, "HARD"), (2, 3, "MEDIUM"), (3, 6, "WET")]), "hhmwww");
    }

    #[test]
    fn a_missing_stint_or_compound_is_not_guessed() {
        assert_eq!(tyres(SessionKind::Race, &[3, 5], &[(1, 2, "SOFT"), (5, 6, "HARD")]), "ss??hh");
        assert_eq!(tyres(SessionKind::Qualifying, &[1, 4], &[(1, 4, "SOFT")]), "sss???");
        assert_eq!(tyres(SessionKind::Race, &[4], &[(1, 3, "TEST_UNKNOWN"), (4, 6, "HARD")]), "???hhh");
    }
}

//! What the stints feed says of one car's tyres. It is derived data: its order of compounds is sound, but its laps and ages
//! often are not.

use std::collections::BTreeSet;

use crate::sources::openf1::StintRow;

/// A set older than this may be a lap out in its age, as the boundaries are.
const WELL_WORN: u32 = 6;
/// The feed's false stints are mostly shorter than this.
const SHORTEST_CREDIBLE: u32 = 3;

/// A stint as the feed has it, or a run of laps that it leaves out.
#[derive(Clone, Debug)]
pub(super) struct ReportedStint {
    /// The lap at whose end the tyres were fitted, or 0 for the start.
    pub after: u32,
    pub last: u32,
    pub compound: Option<String>,
    pub age: Option<u32>,
}

/// Whether the boundary between two stints looks like a real stop.
pub(super) fn is_credible(old: &ReportedStint, new: &ReportedStint) -> bool {
    new.after.saturating_sub(old.after).min(new.last.saturating_sub(new.after)) >= SHORTEST_CREDIBLE
}

/// What the feed says happened to the tyres at the end of a lap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Boundary {
    /// A new stint, but the compound is the same and its age runs on.
    SameSet,
    SameCompound,
    OtherCompound,
}

/// In order, from the start of the race.
#[derive(Clone, Debug, Default)]
pub(super) struct ReportedStints(pub Vec<ReportedStint>);

impl ReportedStints {
    pub(super) fn new<'a>(rows: impl Iterator<Item = &'a StintRow>) -> Self {
        let mut rows: Vec<_> = rows.filter_map(|row| Some((row.lap_start?, row))).collect();
        rows.sort_by_key(|(start, row)| (*start, row.stint_number));
        let mut reported: Vec<ReportedStint> = Vec::new();
        for (start, row) in rows {
            let covered = reported.last().map_or(0, |stint| stint.last);
            let after = match reported.last() {
                None if start <= 2 && row.stint_number.is_none_or(|number| number <= 1) => 0,
                // In some races two stints share the in-lap.
                Some(_) if start == covered => start,
                _ => start.saturating_sub(1),
            };
            if after > covered.saturating_add(u32::from(!reported.is_empty())) {
                reported.push(ReportedStint { after: covered, last: after, compound: None, age: None });
            }
            let last = row.lap_end.unwrap_or(u32::MAX);
            reported.push(ReportedStint { after, last, compound: row.known_compound(), age: row.tyre_age_at_start });
        }
        Self(reported)
    }

    /// In some races a stint starts on the in-lap, a lap before its tyres were fitted.
    pub(super) fn align(&mut self, visits: &BTreeSet<u32>) {
        let hits = |shift| self.boundaries().filter(|lap| visits.contains(&lap.saturating_add(shift))).count();
        let all_early = hits(1) > hits(0);
        let mut taken = None;
        for stint in self.0.iter_mut().skip(1).rev() {
            let next = stint.after.saturating_add(1);
            if visits.contains(&next) && taken != Some(next) && (all_early || !visits.contains(&stint.after)) {
                stint.after = next;
            }
            taken = Some(stint.after);
        }
    }

    /// Drops the stints that hold no lap of a race that ended on `last_lap`.
    pub(super) fn drop_empty(&mut self, last_lap: u32) {
        self.0.retain(|stint| stint.after < last_lap);
        self.0.reverse();
        self.0.dedup_by_key(|stint| stint.after);
        self.0.reverse();
    }

    pub(super) fn boundaries(&self) -> impl Iterator<Item = u32> {
        self.0.iter().skip(1).map(|stint| stint.after)
    }

    /// Each stint with the one after it.
    pub(super) fn pairs(&self) -> impl Iterator<Item = (&ReportedStint, &ReportedStint)> {
        self.0.iter().zip(self.0.iter().skip(1))
    }

    pub(super) fn compound_changes(&self) -> impl Iterator<Item = (&ReportedStint, &ReportedStint)> {
        self.pairs().filter(|(old, new)| old.compound != new.compound)
    }

    pub(super) fn boundary(&self, lap: u32) -> Option<Boundary> {
        let (old, new) = self.pairs().find(|(_, new)| new.after == lap)?;
        let due = old.age.map(|age| age.saturating_add(lap.saturating_sub(old.after)));
        let runs_on = due.zip(new.age).is_some_and(|(due, age)| due.abs_diff(age) <= u32::from(age > WELL_WORN));
        Some(match (old.compound == new.compound, runs_on) {
            (false, _) => Boundary::OtherCompound,
            (true, false) => Boundary::SameCompound,
            (true, true) => Boundary::SameSet,
        })
    }

    /// Makes one stint of two on the same compound, wherever the lap between them passes `test`.
    pub(super) fn joined(&self, test: impl Fn(u32) -> bool) -> Self {
        let mut joined: Vec<ReportedStint> = Vec::new();
        for stint in &self.0 {
            match joined.last_mut().filter(|last| last.compound == stint.compound && test(stint.after)) {
                Some(last) => last.last = stint.last,
                None => joined.push(stint.clone()),
            }
        }
        Self(joined)
    }
}

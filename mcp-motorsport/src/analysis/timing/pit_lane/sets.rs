//! Places the feed's compounds on the runs between a car's real changes of tyres.

use super::reported_stints::{ReportedStint, ReportedStints};
use crate::analysis::timing::stints::Stint;

/// One stint for each set, covering every lap to `last_lap`.
///
/// `changes` are the laps on which tyres were changed. `is_garbled` says that the car also passed through the lane without
/// a change, after which the feed tends to start a compound too soon.
pub(super) fn place(reported: &ReportedStints, changes: &[u32], last_lap: u32, is_garbled: bool) -> Vec<Stint> {
    let tidy = reported.joined(|lap| !changes.contains(&lap));
    let in_order = in_order(reported, &tidy, changes);
    let is_garbled = is_garbled || reported.boundaries().any(|lap| !changes.contains(&lap));
    let has_ages = in_order.as_ref().is_none_or(|sets| sets.boundaries().eq(changes.iter().copied()));

    let starts = [0].into_iter().chain(changes.iter().copied());
    let ends = changes.iter().copied().chain((last_lap > 0).then_some(last_lap));
    let mut stints = Vec::new();
    for (index, (after, last)) in starts.zip(ends).enumerate() {
        let stint = match &in_order {
            Some(sets) => sets.0.get(index),
            None => by_laps(&tidy, after, last, is_garbled),
        };
        // A feed that breaks off well before the set comes off says nothing of the laps between.
        let feed_ends = reported.0.last().map(|stint| stint.last).filter(|&end| end > after && end < last - 1);
        let known_to = feed_ends.filter(|_| stint.is_some() && last == last_lap).unwrap_or(last);
        stints.push(Stint {
            laps: after + 1..=known_to,
            compound: stint.and_then(|stint| stint.compound.clone()),
            age_at_start: stint.filter(|_| has_ages).and_then(|stint| stint.age),
        });
        if known_to < last {
            stints.push(Stint { laps: known_to + 1..=last, compound: None, age_at_start: None });
        }
    }
    stints
}

/// A reading of the feed that has one stint for each set, whatever laps it gives them.
fn in_order(reported: &ReportedStints, tidy: &ReportedStints, changes: &[u32]) -> Option<ReportedStints> {
    // A change of compound that falls on a real change is where it belongs, unless an earlier one has no other place.
    let fits = |reading: &ReportedStints, may_be_later: bool| {
        let stays = |((old, new), change): ((&ReportedStint, &ReportedStint), &u32)| {
            let is_placed = old.compound != new.compound && changes.contains(&new.after);
            !is_placed || new.after == *change || may_be_later && new.after < *change
        };
        reading.0.len() == changes.len() + 1 && reading.pairs().zip(changes).all(stays)
    };
    let readings = [(tidy.clone(), true), (reported.joined(|_| true), true), (reported.clone(), false)];
    readings.into_iter().find(|(reading, may_be_later)| fits(reading, *may_be_later)).map(|(reading, _)| reading)
}

/// The stint that begins with this set, if no other begins before the set comes off.
fn by_laps(reported: &ReportedStints, after: u32, last: u32, is_garbled: bool) -> Option<&ReportedStint> {
    let index = reported.0.iter().position(|stint| stint.after == after)?;
    let (stint, next) = (reported.0.get(index)?, reported.0.get(index + 1));
    let end = next.map_or(stint.last, |next| next.after);
    // A stint that runs over two sets could be either's.
    let is_shared = end > last.saturating_add(1) && after > 0 && is_garbled;
    (next.is_none_or(|next| next.after >= last) && !is_shared).then_some(stint)
}

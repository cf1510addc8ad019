//! Places the feed's compounds on the runs between a car's real changes of tyres.

use super::reported_stints::{Claim, Claims};
use crate::analysis::timing::stints::Stint;

/// One stint for each set, covering every lap to `last_lap`.
///
/// `changes` are the laps on which tyres were changed. `is_garbled` says that the car also passed through the lane without
/// a change, after which the feed tends to start a compound too soon.
pub(super) fn place(claims: &Claims, changes: &[u32], last_lap: u32, is_garbled: bool) -> Vec<Stint> {
    let tidy = claims.joined(|lap| !changes.contains(&lap));
    let in_order = in_order(claims, &tidy, changes);
    let is_garbled = is_garbled || claims.boundaries().any(|lap| !changes.contains(&lap));
    let has_ages = in_order.as_ref().is_none_or(|sets| sets.boundaries().eq(changes.iter().copied()));

    let starts = [0].into_iter().chain(changes.iter().copied());
    let ends = changes.iter().copied().chain((last_lap > 0).then_some(last_lap));
    let mut stints = Vec::new();
    for (index, (after, last)) in starts.zip(ends).enumerate() {
        let claim = match &in_order {
            Some(sets) => sets.0.get(index),
            None => by_laps(&tidy, after, last, is_garbled),
        };
        // A feed that breaks off well before the set comes off says nothing of the laps between.
        let feed_ends = claims.0.last().map(|claim| claim.last).filter(|&end| end > after && end < last - 1);
        let known_to = feed_ends.filter(|_| claim.is_some() && last == last_lap).unwrap_or(last);
        stints.push(Stint {
            laps: after + 1..=known_to,
            compound: claim.and_then(|claim| claim.compound.clone()),
            age_at_start: claim.filter(|_| has_ages).and_then(|claim| claim.age),
        });
        if known_to < last {
            stints.push(Stint { laps: known_to + 1..=last, compound: None, age_at_start: None });
        }
    }
    stints
}

/// A reading of the feed that has one stint for each set, whatever laps it gives them.
fn in_order(claims: &Claims, tidy: &Claims, changes: &[u32]) -> Option<Claims> {
    // A change of compound that falls on a real change is where it belongs, unless an earlier one has no other place.
    let fits = |reading: &Claims, may_be_later: bool| {
        let stays = |((old, new), change): ((&Claim, &Claim), &u32)| {
            let is_placed = old.compound != new.compound && changes.contains(&new.after);
            !is_placed || new.after == *change || may_be_later && new.after < *change
        };
        reading.0.len() == changes.len() + 1 && reading.pairs().zip(changes).all(stays)
    };
    let readings = [(tidy.clone(), true), (claims.joined(|_| true), true), (claims.clone(), false)];
    readings.into_iter().find(|(reading, may_be_later)| fits(reading, *may_be_later)).map(|(reading, _)| reading)
}

/// The stint that begins with this set, if no other begins before the set comes off.
fn by_laps(claims: &Claims, after: u32, last: u32, is_garbled: bool) -> Option<&Claim> {
    let index = claims.0.iter().position(|claim| claim.after == after)?;
    let (claim, next) = (claims.0.get(index)?, claims.0.get(index + 1));
    let end = next.map_or(claim.last, |next| next.after);
    // A stint that runs over two sets could be either's.
    let is_shared = end > last.saturating_add(1) && after > 0 && is_garbled;
    (next.is_none_or(|next| next.after >= last) && !is_shared).then_some(claim)
}

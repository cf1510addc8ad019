//! Runs of consecutive races with a win, a pole, a podium or points.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use mcp_common::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::answer::{Sheet, leaders, tied};
use super::totals::USUAL_ROWS;
use crate::model::records::Held;
use crate::model::standings::Championship;
use crate::model::tally::Feat;

#[derive(Serialize, JsonSchema)]
pub(super) struct Streak {
    name: String,
    races: usize,
    from: String,
    to: String,
}

/// `noun` is the feat's name in the plural.
pub(super) fn fill(sheet: &mut Sheet, feat: Feat, noun: &str) -> Result<()> {
    // A race that the team missed ends its run too.
    let held = sheet.database.held(&sheet.scope.for_any_car())?;
    let of = |kind| sheet.database.achievers(kind, &sheet.scope, feat).map(|achieved| streaks(&held, &achieved));
    let (drivers, teams) = (of(Championship::Drivers)?, of(Championship::Constructors)?);
    let in_words = |streaks: &[Streak]| match leaders(streaks, |streak| streak.races) {
        [] => "nobody had two in a row".to_owned(),
        longest => {
            let runs = longest.iter().map(|run| format!("{} ({} to {})", run.name, run.from, run.to));
            format!("{}, by {}", longest[0].races, tied(runs))
        }
    };
    sheet.sentences.push(format!(
        "Longest run of {noun}: {}; of constructors, {}.",
        in_words(&drivers),
        in_words(&teams)
    ));
    sheet.notes.push("A run is over consecutive races of those counted, so one that was missed ends it.".to_owned());
    let most = sheet.limit.unwrap_or(USUAL_ROWS);
    sheet.records.driver_streaks = sheet.top(drivers, most, |streak| streak.races);
    sheet.records.constructor_streaks = sheet.top(teams, most, |streak| streak.races);
    Ok(())
}

/// The longest and then the earliest first. `achieved` has each race's number with a name, in order.
fn streaks(held: &[Held], achieved: &[(u32, String)]) -> Vec<Streak> {
    let mut places_of = BTreeMap::<&str, Vec<usize>>::new();
    for (number, name) in achieved {
        places_of.entry(name).or_default().extend(held.binary_search_by_key(number, |race| race.number));
    }
    let mut runs = Vec::new();
    for (name, places) in &places_of {
        runs.extend(places.chunk_by(|one, next| one + 1 == *next).map(|run| (*name, run[0], run.len())));
    }
    runs.sort_by_key(|&(_, start, length)| (Reverse(length), start));
    let streak = |(name, start, races): (&str, usize, usize)| Streak {
        name: name.to_owned(),
        races,
        from: held[start].title(),
        to: held[start + races - 1].title(),
    };
    runs.into_iter().filter(|&(.., length)| length > 1).map(streak).collect()
}

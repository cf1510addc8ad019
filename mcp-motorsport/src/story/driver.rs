//! One driver's race.

use mcp_common::text;

use super::event::{Event, What, Within, place};
use super::facts::Facts;
use super::race;
use crate::laps::caveats::lap_list;
use crate::laps::neutralisations::Neutralised;

pub(super) fn start(facts: &Facts, number: u32) -> Option<Event> {
    let grid = facts.grid.get(&number).map(|&grid| format!(" {}", place(grid)));
    let tyres = facts.timing.car(number).compound_on(1).map(|compound| format!(" on {compound} tyres"));
    let after = facts.position(number, 1).map(|position| format!("; {} after lap 1", place(position)));
    let details: String = [grid, tyres, after].into_iter().flatten().collect();
    let started = facts.result(number).map_or(facts.results.is_empty(), |row| row.dns != Some(true));
    (started && !details.is_empty())
        .then(|| Event::on_lap(What::Start, Some(1), Within::Opening, format!("Started{details}")))
}

/// Only a change of tyres while racing is a stop: a drive-through or a red flag also leads into the pit lane.
pub(super) fn pit_visits(facts: &Facts, number: u32) -> Vec<Event> {
    let car = facts.timing.car(number);
    // A stint starts on the in-lap in some sessions and on the out-lap in others, and only laps tell which.
    if car.laps.is_empty() {
        let stop = |(_, lap): &(u32, u32)| Event::on_lap(What::PitStop, Some(*lap), Within::End, "Entered the pits");
        return facts.pit_entries.iter().filter(|(car, _)| *car == number).map(stop).collect();
    }
    let changes: Vec<_> = car.stints.iter().filter_map(|stint| stint.laps.start().checked_sub(1)).collect();
    let unseen = changes.iter().copied().filter(|&lap| lap > 0 && car.lap(lap).is_none());
    let visits = car.laps.iter().filter(|lap| lap.in_lap).map(|lap| lap.number).chain(unseen);
    let event = |lap: u32| {
        let next = lap.saturating_add(1);
        let tyres = car.compound_on(next).map(|compound| format!(" for {compound} tyres")).unwrap_or_default();
        let red = car.lap(lap).is_some_and(|lap| lap.neutralised == Some(Neutralised::RedFlag));
        let (what, text) = match (red, changes.contains(&lap)) {
            (true, false) => return None,
            (true, true) => (What::Notice, format!("Changed{tyres} around the red flag")),
            (false, true) => (What::PitStop, format!("Pitted{tyres}")),
            (false, false) => (What::Notice, "Entered the pit lane, with no tyre change on record".into()),
        };
        let places = facts.position(number, lap - 1).zip(facts.position(number, next));
        let places = places.map(|(from, to)| format!("; {} before, {} after", place(from), place(to)));
        Some(Event::on_lap(what, Some(lap), Within::End, text + &places.unwrap_or_default()))
    };
    visits.filter_map(event).collect()
}

/// "finished P2, 2.366 s behind Sainz".
fn outcome(facts: &Facts, number: u32) -> Option<String> {
    let row = facts.result(number)?;
    Some(match (race::exit(row), row.position) {
        (Some(exit), _) => exit,
        (None, None) => "was not classified".into(),
        (None, Some(1)) => format!("won {}", race::margin(facts).unwrap_or_default()).trim_end().into(),
        (None, Some(position)) => {
            let behind = race::gap(row).zip(facts.classified(1));
            let behind = behind.map(|(gap, winner)| format!(", {gap} behind {}", facts.name(winner.driver_number)));
            format!("finished {}{}", place(position), behind.unwrap_or_default())
        }
    })
}

/// A retirement has an event of its own.
pub(super) fn finish(facts: &Facts, number: u32) -> Option<Event> {
    facts.result(number).filter(|row| race::exit(row).is_none())?;
    let text = format!("{} {}", facts.name(number), outcome(facts, number)?);
    Some(Event::on_lap(What::Finish, facts.distance(), Within::End, text))
}

pub(super) fn sentences(facts: &Facts, number: u32, title: &str, events: &[Event]) -> Vec<String> {
    let name = facts.name(number);
    let grid = facts.grid.get(&number).map(|&grid| format!(", from {} on the grid,", place(grid))).unwrap_or_default();
    let opening = match outcome(facts, number) {
        Some(outcome) => format!("In the {title}, {name}{grid} {outcome}."),
        None => format!("OpenF1 has no result for {name} in the {title}."),
    };
    let stops: Vec<_> = events.iter().filter(|event| event.what == What::PitStop).filter_map(|stop| stop.lap).collect();
    let stops =
        lap_list(stops.clone()).map(|laps| format!("{} on record ({laps}).", text::count(stops.len(), "pit stop")));
    let led = race::laps_led(facts, number).map(|laps| format!("Led {laps}."));
    [Some(opening), led, stops].into_iter().flatten().collect()
}

/// The laps on which the car's position at the line changed, with the new one.
pub(super) fn position_changes(facts: &Facts, number: u32) -> Vec<(u32, u32)> {
    let mut laps: Vec<_> = facts.positions.get(&number).into_iter().flatten().map(|(lap, at)| (*lap, *at)).collect();
    laps.dedup_by_key(|(_, position)| *position);
    laps
}

//! One driver's race.

use mcp_common::text;

use super::event::{Event, What, Within, place};
use super::facts::Facts;
use super::race;
use crate::analysis::timing::demotions::Demotion;
use crate::analysis::timing::visits::{Purpose, Visit};
use crate::analysis::timing::{lap_list, other_visits};
use crate::model::millis::Millis;

/// Longer than any change of tyres or wing: the car was in the garage.
const LONG_STAY: Millis = Millis(180_000);

pub(super) fn start(facts: &Facts, number: u32) -> Option<Event> {
    let grid = facts.grid.get(&number).map(|&grid| format!(" {}", place(grid)));
    let tyres = facts.timing.car(number).compound_on(1).map(|compound| format!(" on {compound} tyres"));
    let after = facts.position(number, 1).map(|position| format!("; {} after lap 1", place(position)));
    let details: String = [grid, tyres, after].into_iter().flatten().collect();
    let started = facts.result(number).map_or(facts.results().is_empty(), |row| row.dns != Some(true));
    (started && !details.is_empty())
        .then(|| Event::on_lap(What::Start, Some(1), Within::Opening, format!("Started{details}")))
}

pub(super) fn pit_visits(facts: &Facts, number: u32) -> Vec<Event> {
    let car = facts.timing.car(number);
    let event = |&Visit { lap, purpose, lane, .. }: &Visit| {
        let next = lap + 1;
        let compound = car.compound_on(next);
        let tyres = compound.map(|compound| format!(" for {compound} tyres"));
        let (what, text) = match purpose {
            Purpose::RedFlagChange => {
                (What::Notice, format!("Changed{} under the red flag", tyres.as_deref().unwrap_or(" tyres")))
            }
            Purpose::Stop => {
                let stay = lane
                    .filter(|lane| *lane > LONG_STAY)
                    .map(|lane| format!(", and stayed {:.0} minutes", lane.seconds() / 60.0));
                (What::PitStop, format!("Pitted{}{}", tyres.unwrap_or_default(), stay.unwrap_or_default()))
            }
            _ => (What::Notice, text::capitalised(purpose.action())),
        };
        let places = facts.position(number, lap - 1).zip(facts.position(number, next));
        let places = places.map(|(from, to)| format!("; {} before, {} after", place(from), place(to)));
        Event::on_lap(what, Some(lap), Within::End, text + &places.unwrap_or_default())
    };
    car.visits.iter().map(event).collect()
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

pub(super) fn opening(facts: &Facts, number: u32, title: &str) -> String {
    let name = facts.name(number);
    let grid = facts.grid.get(&number).map(|&grid| format!(", from {} on the grid,", place(grid))).unwrap_or_default();
    let cause =
        facts.result(number).and_then(race::exit).map_or("", |_| "; OpenF1 gives no cause, but get_results may");
    match outcome(facts, number) {
        Some(outcome) => format!("In the {title}, {name}{grid} {outcome}{cause}."),
        None => format!("OpenF1 has no result for {name} in the {title}."),
    }
}

pub(super) fn stops_and_lead(facts: &Facts, number: u32) -> Vec<String> {
    let car = facts.timing.car(number);
    let stops = car.in_laps(Purpose::Stop);
    let stops = match lap_list(stops.clone()) {
        Some(laps) => Some(format!("{} on record ({laps}).", text::count(stops.len(), "pit stop"))),
        None => (!car.visits.is_empty()).then(|| "No pit stop on record.".into()),
    };
    let led = race::laps_led(facts, number).map(|laps| format!("Led {laps}."));
    stops.into_iter().chain(other_visits(car)).chain(led).collect()
}

/// How the finish on track differed from the result, by this car's penalty or a rival's.
pub(super) fn on_track(facts: &Facts, number: u32) -> Option<String> {
    let involves = |it: &&Demotion| it.car == number || it.dropped_behind.iter().any(|&(car, _)| car == number);
    let clauses: Vec<_> = facts.demotions.iter().filter(involves).map(|it| it.clause(|car| facts.name(car))).collect();
    let clauses = Some(clauses.join("; ")).filter(|clauses| !clauses.is_empty())?;
    let behind = facts.classified(1).and_then(|winner| {
        let laps = facts.result(number)?.number_of_laps.filter(|&laps| Some(laps) == winner.number_of_laps)?;
        let gap = facts.timing.order().gap(number, winner.driver_number, laps).filter(|gap| gap.0 > 0)?;
        Some(format!(
            "{} crossed the line {:.1} s behind {}",
            facts.name(number),
            gap.seconds(),
            facts.name(winner.driver_number)
        ))
    });
    Some(match behind {
        Some(behind) => format!("{behind}; {clauses}."),
        None => format!("{}.", text::capitalised(&clauses)),
    })
}

/// The laps on which the car's position at the line changed, with the new one.
pub(super) fn position_changes(facts: &Facts, number: u32) -> Vec<(u32, u32)> {
    let mut laps: Vec<_> = facts.positions.get(&number).into_iter().flatten().map(|(lap, at)| (*lap, *at)).collect();
    laps.dedup_by_key(|(_, position)| *position);
    laps
}

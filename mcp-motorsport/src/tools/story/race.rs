//! A race or sprint: the start, the lead, retirements, the finish and who moved most.

use mcp_common::text;

use super::event::{Event, What, Within, place};
use super::facts::Facts;
use crate::analysis::timing::lap_list;
use crate::analysis::timing::visits::Purpose;
use crate::model::millis::Millis;
use crate::sources::openf1::ResultRow;

/// How many who gained, and how many who lost, are named.
const MOVERS: usize = 3;

pub(super) struct Move {
    pub car: u32,
    pub from: u32,
    pub to: u32,
}

impl Move {
    pub(super) fn gain(&self) -> i64 {
        i64::from(self.from) - i64::from(self.to)
    }

    /// "Bottas (P15 to P11)".
    pub(super) fn label(&self, facts: &Facts) -> String {
        format!("{} ({} to {})", facts.name(self.car), place(self.from), place(self.to))
    }
}

/// From the grid to `position`, best first.
fn moves(facts: &Facts, position: impl Fn(u32) -> Option<u32>) -> Vec<Move> {
    let placed = facts.grid.iter().filter_map(|(&car, &from)| Some(Move { car, from, to: position(car)? }));
    let mut moves: Vec<_> = placed.collect();
    moves.sort_by_key(|moved| (-moved.gain(), moved.to));
    moves
}

/// The biggest gains and losses among the finishers, with any who tie for the last place on either list.
pub(super) fn movers(facts: &Facts) -> Vec<Move> {
    let finished = |car| facts.result(car).filter(|row| row.is_finisher())?.position;
    let mut moves = moves(facts, finished);
    let least_gain = moves.get(MOVERS - 1).map_or(1, Move::gain).max(1);
    let least_loss = moves.iter().rev().nth(MOVERS - 1).map_or(-1, Move::gain).min(-1);
    moves.retain(|moved| moved.gain() >= least_gain || moved.gain() <= least_loss);
    moves
}

/// "Bottas (P15 to P11) gained most", with all who tie. One place is too common to name.
pub(super) fn best_move(facts: &Facts, moves: &[Move]) -> Option<String> {
    let most = moves.first().map(Move::gain).filter(|gain| *gain > 1)?;
    let best = moves.iter().filter(|moved| moved.gain() == most).map(|moved| moved.label(facts));
    Some(format!("{} gained most", text::list(best)))
}

pub(super) fn start(facts: &Facts) -> Option<Event> {
    let running = |position| facts.positions.keys().find(|&&car| facts.position(car, 1) == Some(position));
    let front: Vec<_> = (1..=3).map_while(running).map(|&car| facts.name(car)).collect();
    let parts = [
        facts.on_pole().map(|car| format!("{} on pole", facts.name(car))),
        (!front.is_empty()).then(|| format!("Order after lap 1: {}", front.join(", "))),
        best_move(facts, &moves(facts, |car| facts.position(car, 1))),
    ];
    let text = parts.into_iter().flatten().collect::<Vec<_>>().join(". ");
    (!text.is_empty()).then(|| Event::on_lap(What::Start, Some(1), Within::Opening, text))
}

/// The lead is judged at the line, so one that is won and lost within a lap is not seen.
pub(super) fn lead_changes(facts: &Facts) -> Vec<Event> {
    let leaders: Vec<_> = facts.on_pole().map(|car| (0, car)).into_iter().chain(facts.leaders()).collect();
    let change = |(&(before, old), &(lap, new)): (&(u32, u32), &(u32, u32))| {
        let car = facts.timing.car(old);
        let visits = car.visits.iter().filter(|visit| visit.purpose != Purpose::BehindSafetyCar);
        let entered = visits.map(|visit| visit.lap).rfind(|visit| (before..=lap).contains(visit));
        let how = if car.retired && car.laps_completed.is_some_and(|laps| laps < lap) {
            ", who retired".into()
        } else {
            entered.map(|lap| format!(", who entered the pits on lap {lap}")).unwrap_or_default()
        };
        let when = if lap > before + 1 { format!(" (at some point after lap {before})") } else { String::new() };
        let text = format!("{} took the lead from {}{how}{when}", facts.name(new), facts.name(old));
        Event::on_lap(What::Lead, Some(lap), Within::End, text).about([new, old])
    };
    leaders.iter().zip(leaders.iter().skip(1)).filter(|(old, new)| old.1 != new.1).map(change).collect()
}

/// "laps 1–22 and 41–58".
pub(super) fn laps_led(facts: &Facts, car: u32) -> Option<String> {
    lap_list(facts.leaders().into_iter().filter(|(_, leader)| *leader == car).map(|(lap, _)| lap))
}

/// "retired after 3 laps", for a car that did not finish.
pub(super) fn exit(row: &ResultRow) -> Option<String> {
    if row.dsq == Some(true) {
        return Some("was disqualified".into());
    }
    if row.dns == Some(true) {
        return Some("did not start".into());
    }
    let when = match row.number_of_laps {
        Some(0) => " without completing a lap".into(),
        Some(laps) => format!(" after {}", text::count(laps as usize, "lap")),
        None => String::new(),
    };
    let classified = row.position.map(|position| format!(" (classified {})", place(position))).unwrap_or_default();
    match (row.dnf, row.position) {
        (Some(true), _) => Some(format!("retired{when}{classified}")),
        (Some(false), None) => Some(format!("was not classified{when}")),
        _ => None,
    }
}

/// Retirements, non-starts and disqualifications.
pub(super) fn exits(facts: &Facts) -> Vec<Event> {
    let event = |row: &ResultRow| {
        let text = format!("{} {}", facts.name(row.driver_number), exit(row)?);
        let event = match (row.dsq, row.dns) {
            (Some(true), _) => Event::on_lap(What::Disqualification, facts.distance(), Within::AfterTheFlag, text),
            (_, Some(true)) => Event::on_lap(What::Retirement, None, Within::Opening, text),
            _ => {
                let lap = row.number_of_laps.map(|laps| laps.saturating_add(1)).min(facts.distance());
                Event::on_lap(What::Retirement, lap, Within::Opening, text)
            }
        };
        Some(event.about([row.driver_number]))
    };
    facts.results().iter().filter_map(event).collect()
}

/// "2.366 s" or "1 lap" behind the winner.
pub(super) fn gap(row: &ResultRow) -> Option<String> {
    let timed = row.gap();
    let lapped = || Some(row.gap_to_leader.as_str()?.trim_start_matches('+').to_lowercase());
    timed.map(Millis::in_words).or_else(lapped)
}

/// "by 2.366 s from Leclerc".
pub(super) fn margin(facts: &Facts) -> Option<String> {
    let second = facts.classified(2)?;
    let by = gap(second).map(|gap| format!("by {gap} ")).unwrap_or_default();
    Some(format!("{by}from {}", facts.name(second.driver_number)))
}

/// "Sainz won the … by 2.366 s from Leclerc, with Norris third, 5.904 s behind the winner".
pub(super) fn outcome(facts: &Facts, race: &str) -> Option<String> {
    let winner = facts.classified(1)?.driver_number;
    let margin = margin(facts).map(|margin| format!(" {margin}")).unwrap_or_default();
    let third = facts.classified(3).map(|row| {
        let behind = gap(row).map(|gap| format!(", {gap} behind the winner")).unwrap_or_default();
        format!(", with {} third{behind}", facts.name(row.driver_number))
    });
    let on_the_road = facts.distance().and_then(|laps| facts.leaders().remove(&laps)).filter(|&first| first != winner);
    let demoted = on_the_road.map(|first| format!(", though {} was first across the line", facts.name(first)));
    Some(format!(
        "{} won{race}{margin}{}{}",
        facts.name(winner),
        third.unwrap_or_default(),
        demoted.unwrap_or_default()
    ))
}

/// What the result changed of the finish on track.
pub(super) fn demotions(facts: &Facts) -> impl Iterator<Item = Event> {
    facts.demotions.iter().map(|demotion| {
        let text = text::capitalised(&demotion.clause(|car| facts.name(car)));
        let cars = demotion.dropped_behind.iter().map(|&(car, _)| car).chain([demotion.car]);
        Event::on_lap(What::Demotion, facts.distance(), Within::AfterTheFlag, text).about(cars)
    })
}

/// "2 lead changes.", with no claim about the laps on which the order is unknown.
pub(super) fn lead(facts: &Facts, changes: usize) -> Option<String> {
    let (leaders, unplaced) = (facts.leaders(), facts.unplaced_laps().len());
    let (leader, known) = (facts.name(*leaders.values().next()?), leaders.len());
    let partly = format!("{known} of {}", text::count(known + unplaced, "lap"));
    Some(match (changes, unplaced) {
        (0, 0) => format!("{leader} led every lap on record."),
        (0, _) => format!("{leader} led wherever the order is known, which is on {partly}."),
        (_, 0) => format!("{}.", text::count(changes, "lead change")),
        _ => format!("The order is known on {partly}, which show {}.", text::count(changes, "lead change")),
    })
}

pub(super) fn finish(facts: &Facts) -> Option<Event> {
    Some(Event::on_lap(What::Finish, facts.distance(), Within::End, outcome(facts, "")?))
}

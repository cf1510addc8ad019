//! A classification in words.

use std::collections::BTreeSet;

use mcp_common::text;

use crate::analysis::classification::{Classification, Entry, Exit, Gap};
use crate::model::millis::Millis;
use crate::model::race::Outcome;
use crate::model::session_kind::SessionKind;

/// More deleted laps than this are counted, not named.
const MOST_NAMED: usize = 3;

pub(super) fn findings(result: &Classification, asked: &[&Entry], phase: Option<usize>) -> Vec<String> {
    let mut sentences = Vec::new();
    if result.kind.is_race() {
        sentences.extend(asked.iter().map(|entry| drivers_race(result, entry)));
        sentences.extend(race(result, asked.is_empty()));
    } else {
        for entry in asked {
            sentences.push(drivers_session(result, entry));
            sentences.extend(exit(result, entry));
        }
        sentences.extend(phase.and_then(|phase| quickest_of_phase(result, phase)));
        sentences.extend(timed_session(result));
        sentences.extend(deletions(result, asked));
    }
    sentences
}

fn names(entries: &[&Entry]) -> String {
    text::list(entries.iter().map(|entry| &entry.name))
}

fn with_team(entries: &[&Entry]) -> String {
    let team = entries.first().and_then(|entry| entry.team.as_ref());
    format!("{}{}", names(entries), team.map(|team| format!(" ({team})")).unwrap_or_default())
}

fn laps(count: u32) -> String {
    text::count(count as usize, "lap")
}

fn gap(gap: Gap) -> String {
    match gap {
        Gap::Time(time) => time.in_words(),
        Gap::Laps(count) => laps(count),
    }
}

fn from_grid(entry: &Entry) -> String {
    match entry.grid {
        Some(0) => " from the pit lane".into(),
        Some(place) => format!(" from P{place} on the grid"),
        None => String::new(),
    }
}

fn race(result: &Classification, in_full: bool) -> Vec<String> {
    let (winners, seconds, thirds) = (result.placed(1), result.placed(2), result.placed(3));
    let Some(winner) = winners.first() else {
        return vec![format!("The result of the {} has no winner.", result.title())];
    };
    let shared = if winners.len() > 1 { ", sharing a car, were both first and" } else { "" };
    let margin = seconds.first().and_then(|second| result.race_gap(second));
    let margin = margin.map(|margin| format!(", by {} from {}", gap(margin), names(&seconds))).unwrap_or_default();
    let mut sentences =
        vec![format!("{}{shared} won the {}{}{margin}.", with_team(&winners), result.title(), from_grid(winner))];
    if !in_full {
        return sentences;
    }
    if !thirds.is_empty() {
        sentences.push(format!("Third: {}.", names(&thirds)));
    }
    let with = |outcome| result.entries.iter().filter(|entry| entry.outcome == outcome).collect::<Vec<_>>();
    let named = |outcome, label| {
        Some(with(outcome)).filter(|all| !all.is_empty()).map(|all| format!("{label}: {}.", names(&all)))
    };
    sentences.extend(named(Outcome::Disqualified, "Disqualified"));
    if let Some((entry, best)) = result.fastest_lap() {
        let lap = best.lap.map(|lap| format!(" on lap {lap}")).unwrap_or_default();
        sentences.push(format!("Fastest lap: {}, {}{lap}.", entry.name, best.time));
    }
    let retired = with(Outcome::Retired);
    if (1..=2 * MOST_NAMED).contains(&retired.len()) {
        let after = |entry: &&Entry| {
            let classified = entry.position.map(|place| format!(" (classified P{place})")).unwrap_or_default();
            format!("{}{}{classified}", entry.name, after_laps(entry))
        };
        sentences.push(format!("Retired: {}.", text::list(retired.iter().map(after))));
    } else if !retired.is_empty() {
        let cars = |is_counted: fn(&Entry) -> bool| {
            let counted = result.entries.iter().filter(|entry| is_counted(entry));
            counted.map(|entry| entry.number.ok_or(&entry.name)).collect::<BTreeSet<_>>().len()
        };
        sentences.push(format!(
            "{} retired and {} finished; {} were classified.",
            text::count(cars(|entry| entry.outcome == Outcome::Retired), "car"),
            cars(|entry| entry.outcome == Outcome::Finished),
            cars(|entry| entry.position.is_some())
        ));
    }
    sentences.extend(named(Outcome::DidNotStart, "Did not start"));
    sentences
}

fn after_laps(entry: &Entry) -> String {
    match entry.laps {
        Some(0) => " before completing a lap".into(),
        Some(count) => format!(" after {}", laps(count)),
        None => String::new(),
    }
}

fn drivers_race(result: &Classification, entry: &Entry) -> String {
    let cause = entry.cause.as_ref().map(|cause| format!(" ({cause})")).unwrap_or_default();
    let what = match (entry.outcome, entry.position) {
        (Outcome::Finished, Some(place)) => format!("finished P{place}"),
        (Outcome::Retired, Some(place)) => format!("retired{}{cause} but was classified P{place}", after_laps(entry)),
        (Outcome::Retired, None) => format!("retired{}{cause}", after_laps(entry)),
        (Outcome::DidNotStart | Outcome::DidNotQualify, _) => {
            return format!("{} {}{cause}.", with_team(&[entry]), entry.outcome.name());
        }
        (outcome, _) => format!("was {}{cause}", outcome.name()),
    };
    let sharers: Vec<_> = result.entries.iter().filter(|other| other.shares_car_with(entry)).collect();
    let details = [
        Some(format!("{} {what}", with_team(&[entry]))),
        (!sharers.is_empty()).then(|| format!("in a car shared with {}", names(&sharers))),
        entry.grid.map(|_| format!("having started{}", from_grid(entry))),
        result.race_gap(entry).map(|behind| format!("{} behind the winner", gap(behind))),
        entry
            .points
            .filter(|points| *points > 0.0)
            .map(|points| format!("for {points} point{}", if (points - 1.0).abs() < 0.01 { "" } else { "s" })),
    ];
    format!("{}.", details.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

/// "Q2", unless the session had only one phase.
fn phase_name(result: &Classification, phase: usize) -> Option<String> {
    let has_phases = !result.is_aggregate() && result.entries.iter().any(|entry| entry.time(1).is_some());
    result.kind.phase_name(phase).filter(|_| has_phases)
}

fn with_time(result: &Classification, entry: &Entry) -> String {
    let Some((phase, time)) = result.deciding_time(entry) else { return String::new() };
    let basis = if result.is_aggregate() { Some("two laps added together".into()) } else { phase_name(result, phase) };
    format!(" with {time}{}", basis.map(|basis| format!(" in {basis}")).unwrap_or_default())
}

fn drivers_session(result: &Classification, entry: &Entry) -> String {
    let name = with_team(&[entry]);
    let Some(place) = entry.position else {
        return match entry.outcome {
            Outcome::Finished => format!("{name} started{}.", from_grid(entry)),
            Outcome::DidNotStart => format!("{name} did not take part."),
            outcome => format!("{name} was {}.", outcome.name()),
        };
    };
    let behind = result.lap_gap(entry).filter(|gap| gap.0 > 0);
    let behind = behind.map(|behind| format!(", {} off the quickest", behind.in_words())).unwrap_or_default();
    let untimed = if result.deciding_time(entry).is_none() { " without a time" } else { "" };
    let moved = entry.grid.filter(|grid| *grid != place).map(|_| format!(", and started{}", from_grid(entry)));
    format!("{name} was P{place}{}{untimed}{behind}{}.", with_time(result, entry), moved.unwrap_or_default())
}

fn exit(result: &Classification, entry: &Entry) -> Option<String> {
    let name = &entry.name;
    Some(match result.exit(entry)? {
        Exit::NoTime { next } => format!("{name} set no time in {}.", result.kind.phase_name(next)?),
        Exit::Missed { next, by, last } => {
            let (phase, margin, rival) = (result.kind.phase_name(next)?, by.in_words(), &last.name);
            match (by, last.time(next)) {
                (Millis(0), _) => format!("{name} missed {phase} with the same time as {rival}."),
                (_, Some(_)) => format!("{name} missed {phase} by {margin}, to {rival}."),
                // Only the rules say that this rival got through.
                (_, None) => format!(
                    "{name} was {margin} slower than {rival}, who held the last place for {phase} but has no time in it."
                ),
            }
        }
    })
}

fn quickest_of_phase(result: &Classification, phase: usize) -> Option<String> {
    let name = result.kind.phase_name(phase)?;
    Some(match result.quickest_in(phase).filter(|_| phase_name(result, phase).is_some()) {
        Some((entry, time)) => format!("{} was quickest in {name}, with {time}.", entry.name),
        None => format!("This result has no {name} times."),
    })
}

fn timed_session(result: &Classification) -> Vec<String> {
    let front: Vec<_> = result.entries.iter().filter(|entry| entry.grid == Some(1)).collect();
    let Some(&first) = result.placed(1).first() else {
        return vec![match front.len() {
            0 => format!("The result of the {} has nobody in first place.", result.title()),
            1 => format!("{} started the {} from pole.", with_team(&front), result.event),
            _ => format!("The car shared by {} started the {} from pole.", with_team(&front), result.event),
        }];
    };
    let what = match result.kind {
        SessionKind::Qualifying if first.took_pole || first.grid == Some(1) => {
            format!("took pole for the {}", result.event)
        }
        _ => format!("was first in the {}", result.title()),
    };
    let margin = result.placed(2).first().and_then(|second| {
        let ((phase, time), (their_phase, theirs)) = (result.deciding_time(first)?, result.deciding_time(second)?);
        match theirs - time {
            _ if phase != their_phase => None,
            Millis(0) => Some(format!(", the same time as {}", second.name)),
            Millis(..0) => None,
            margin => Some(format!(", {} ahead of {}", margin.in_words(), second.name)),
        }
    });
    let mut sentences =
        vec![format!("{} {what}{}{}.", with_team(&[first]), with_time(result, first), margin.unwrap_or_default())];
    if first.grid.is_some_and(|grid| grid != 1) {
        sentences.push(format!("{} started{}.", first.surname, from_grid(first)));
    }
    if first.grid != Some(1) && !front.is_empty() {
        sentences.push(format!("{} started from the front of the grid.", names(&front)));
    }
    sentences
}

fn deletions(result: &Classification, asked: &[&Entry]) -> Option<String> {
    let drivers = if asked.is_empty() { result.entries.iter().collect() } else { asked.to_vec() };
    let deleted = result.deleted.iter().filter_map(|(car, time)| {
        Some(format!("{}'s {time}", drivers.iter().find(|entry| entry.number == Some(*car))?.surname))
    });
    let deleted: Vec<_> = deleted.collect();
    match deleted.len() {
        0 => None,
        1..=MOST_NAMED => Some(format!("Race control deleted {}.", text::list(deleted))),
        count => Some(format!("Race control deleted {count} lap times.")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each car is 0.1 s slower than the one before. The first `in_q2` have a time in Q2, and ten in Q3.
    fn session(cars: u32, absent: usize, in_q2: u32) -> Classification {
        let entry = |place: u32| Entry {
            position: Some(place),
            name: format!("D{place}"),
            times: [cars, in_q2, 10]
                .map(|last| (place <= last).then_some(Millis(90_000 + i64::from(place) * 100)))
                .into(),
            ..Entry::default()
        };
        Classification {
            event: "Grand Prix".into(),
            year: 2026,
            round: Some(5),
            kind: SessionKind::Qualifying,
            entries: (1..=cars).map(entry).collect(),
            absent: vec!["Absent".into(); absent],
            deleted: Vec::new(),
        }
    }

    fn told(result: &Classification, place: u32) -> String {
        findings(result, &result.placed(place), None).join(" ")
    }

    #[test]
    fn a_miss_is_measured_to_the_last_car_through() {
        let mut result = session(20, 0, 15);
        assert!(told(&result, 12).contains("D12 missed Q3 by 0.200 s, to D10."));
        assert!(told(&result, 16).contains("D16 missed Q2 by 0.100 s, to D15."));
        assert!(!told(&result, 10).contains("missed"));
        result.entries[10].times[1] = result.entries[9].times[1];
        assert!(told(&result, 11).contains("D11 missed Q3 with the same time as D10."));
    }

    #[test]
    fn a_car_that_got_through_and_set_no_time_has_no_gap_and_missed_nothing() {
        let result = session(20, 2, 15);
        assert_eq!(result.lap_gap(&result.entries[15]), None);
        assert!(told(&result, 16).starts_with("D16 was P16 with 1:31.600 in Q1. D16 set no time in Q2."));
        assert!(told(&result, 17).contains("D17 was 0.100 s slower than D16, who held the last place for Q2"));
    }
}

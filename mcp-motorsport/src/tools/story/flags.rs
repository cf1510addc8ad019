//! Safety cars, flags and race control's notices.

use jiff::{SignedDuration, Timestamp};
use mcp_common::text::{self, capitalised};

use super::event::{Event, What, Within};
use super::facts::Facts;
use crate::analysis::timing::neutralisations::{Neutralised, Period};

/// Yellow flags closer together than this are for one incident.
const ONE_INCIDENT: SignedDuration = SignedDuration::from_secs(45);
/// A lap begun just before the chequered flag still counts, and a yellow flag can spoil it.
const LAST_LAP: SignedDuration = SignedDuration::from_mins(2);
/// Words of the notices that change how a session runs.
const NOTICES: [&str; 7] =
    ["GRIP CONDITIONS", "DELAYED", "ABORTED START", "ROLLING START", "STANDING START", "NOT BE RESUMED", "NOT RESUME"];

pub(super) fn minutes(length: SignedDuration) -> String {
    text::count(usize::try_from((length.as_secs() + 30) / 60).unwrap_or_default().max(1), "minute")
}

fn shown<'a>(facts: &'a Facts, flag: &'a str) -> impl Iterator<Item = Timestamp> + 'a {
    facts.control.iter().filter(move |row| row.flag.as_deref() == Some(flag)).filter_map(|row| row.date)
}

pub(super) fn events(facts: &Facts) -> Vec<Event> {
    let is_race = facts.kind.is_race();
    let periods = facts.timing.periods();
    let counted = periods.iter().filter(|period| !(is_race && facts.clock.is_after_the_flag(period.start.at)));
    let mut events: Vec<_> = counted.map(|period| neutralisation(facts, period)).collect();
    if is_race {
        events.extend(unannounced_stoppages(facts, periods));
        events.extend(facts.timing.suspended_start().map(|at| {
            Event::on_lap(What::Notice, None, Within::At(at), "The start was suspended with a red flag, before lap 1")
        }));
    } else {
        events.extend(starts_and_ends(facts));
        events.extend(yellows(facts));
    }
    for (at, message, row) in facts.messages() {
        if NOTICES.iter().any(|words| message.contains(words)) && !message.contains("INCIDENT") {
            events.push(facts.event(What::Notice, at, row.lap_number, message));
        }
    }
    events
}

fn neutralisation(facts: &Facts, period: &Period) -> Event {
    let what = match period.cause {
        Neutralised::VirtualSafetyCar => What::VirtualSafetyCar,
        Neutralised::SafetyCar => What::SafetyCar,
        Neutralised::RedFlag | Neutralised::Restart => What::RedFlag,
    };
    let detail = if !facts.kind.is_race() {
        // "Track clear" can come long before the cars go out again.
        let resumed = shown(facts, "GREEN").find(|&green| green > period.start.at).filter(|_| what == What::RedFlag);
        resumed.map(|green| format!("; the pit exit reopened {} later", minutes(green.duration_since(period.start.at))))
    } else if what == What::RedFlag {
        let stopped =
            period.start.lap.and_then(|lap| (lap..=lap.saturating_add(1)).find_map(|lap| stoppage(facts, lap)));
        stopped.map(|length| format!("; with the stoppage, the lap took {}", minutes(length)))
    } else {
        period.end.and_then(|end| {
            if facts.clock.is_after_the_flag(end.at) {
                return Some(" until the finish".into());
            }
            let lap = end.lap.or_else(|| facts.clock.lap_at(end.at))?;
            Some(if Some(lap) == period.start.lap { ", ended that lap".into() } else { format!(" until lap {lap}") })
        })
    };
    let text = format!("{}{}", capitalised(period.cause.name()), detail.unwrap_or_default());
    facts.event(what, period.start.at, period.start.lap, text)
}

fn stoppage(facts: &Facts, lap: u32) -> Option<SignedDuration> {
    facts.timing.stoppage(lap).map(|length| SignedDuration::from_millis(length.0))
}

fn unannounced_stoppages(facts: &Facts, periods: &[Period]) -> Vec<Event> {
    let reds = || periods.iter().filter(|period| period.cause == Neutralised::RedFlag);
    let announced = |lap: u32| reds().any(|red| red.start.lap.is_none_or(|red| red.abs_diff(lap) <= 2));
    let laps = facts.leaders().into_keys().filter(|&lap| !announced(lap));
    laps.filter_map(|lap| {
        let length = minutes(stoppage(facts, lap)?);
        let text = format!("Red flag, inferred: no message is on record, but the lap took the field {length}");
        Some(Event::on_lap(What::RedFlag, Some(lap), Within::End, text))
    })
    .collect()
}

fn starts_and_ends(facts: &Facts) -> Vec<Event> {
    let greens = shown(facts, "GREEN").filter(|&at| at <= facts.clock.end).map(|at| Event {
        phase: facts.clock.phase_from(at),
        ..facts.event(What::GreenFlag, at, None, "Pit exit open")
    });
    let ends = shown(facts, "CHEQUERED").map(|at| facts.event(What::ChequeredFlag, at, None, "Chequered flag"));
    greens.chain(ends).collect()
}

/// Marshals also wave yellows while they clear an empty track, and those are left out.
fn yellows(facts: &Facts) -> Vec<Event> {
    let last = |flag, at| shown(facts, flag).filter(|&shown| shown <= at).max();
    let running = |at: Timestamp| {
        let green = last("GREEN", at);
        let over = last("CHEQUERED", at).filter(|&flag| at.duration_since(flag) > LAST_LAP);
        green.is_some() && green > last("RED", at) && green > over
    };
    let waved = facts.control.iter().filter_map(|row| Some((row.date?, row.flag.as_deref()?)));
    let waved: Vec<_> = waved.filter(|(at, flag)| flag.contains("YELLOW") && running(*at)).collect();
    let incidents = waved.chunk_by(|one, next| next.0.duration_since(one.0) < ONE_INCIDENT);
    incidents
        .filter_map(|flags| {
            let double = flags.iter().any(|(_, flag)| flag.starts_with("DOUBLE"));
            let text = if double { "Double yellow flag" } else { "Yellow flag" };
            Some(facts.event(What::YellowFlag, flags.first()?.0, None, text))
        })
        .collect()
}

/// "Virtual safety cars on laps 17 and 58."
pub(super) fn interruptions(facts: &Facts, events: &[Event]) -> Option<String> {
    let kinds =
        [(What::RedFlag, "red flag"), (What::SafetyCar, "safety car"), (What::VirtualSafetyCar, "virtual safety car")];
    let told = kinds.into_iter().filter_map(|(what, name)| {
        let found: Vec<_> = events.iter().filter(|event| event.what == what).collect();
        let laps: Option<Vec<_>> = found.iter().map(|event| event.lap).collect();
        let phases: Option<Vec<_>> = found.iter().map(|event| facts.kind.phase_name(event.phase?)).collect();
        let plural = if found.len() > 1 { "s" } else { "" };
        (!found.is_empty()).then(|| match (laps, phases) {
            (Some(laps), _) => format!("{name}{plural} on lap{plural} {}", text::list(laps)),
            (_, Some(phases)) => format!("{} ({})", text::count(found.len(), name), phases.join(", ")),
            _ => text::count(found.len(), name),
        })
    });
    let suspended = facts.timing.suspended_start().map(|_| "the start was suspended".to_owned());
    let told = suspended.into_iter().chain(told).collect::<Vec<_>>().join("; ");
    (!told.is_empty()).then(|| format!("{}.", capitalised(&told)))
}

/// `None` without messages to say so.
pub(super) fn no_interruption(facts: &Facts) -> Option<String> {
    let what = if facts.kind.is_race() { "safety car or red flag" } else { "red flag" };
    (!facts.control.is_empty()).then(|| format!("No {what}{}.", facts.as_far_as_known()))
}

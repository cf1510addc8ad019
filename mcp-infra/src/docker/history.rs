//! What happened to a container within a period, as far as the engine remembers.

use jiff::Timestamp;

use super::events::{self, Event, Exit, SAME_MOMENT};
use super::sighting::Sighting;
use super::trouble::{Kind, Trouble};
use crate::survey::Severity;
use crate::time::Window;

/// Its trouble, or else its stops and starts, with the time of the last. A removed container has only `events`.
pub(super) fn episode(
    events: &[Event],
    seen: Option<&Sighting>,
    window: Window,
    loop_restarts: u32,
) -> Option<(Trouble, Timestamp)> {
    let is_within = |at: &Timestamp| (window.start..=window.end).contains(at);
    let times = |is_wanted: fn(&Event) -> bool| {
        events.iter().filter(move |event| is_wanted(event)).map(Event::time).filter(is_within)
    };
    let mut exits = events::exits(events);
    let last_exit = seen.and_then(Sighting::last_exit);
    if let Some(last) = last_exit {
        exits.pop_if(|exit| exit.at.duration_since(last.at).abs() <= SAME_MOMENT);
        exits.push(last);
    }
    exits.retain(|exit| is_within(&exit.at));
    let crashes: Vec<Exit> = exits.iter().copied().filter(|exit| exit.is_crash()).collect();
    let episode = |severity, kind, evidence: String, moments: Vec<Timestamp>| {
        let since = moments.iter().min().copied();
        Some((Trouble { severity, kind, evidence, since }, moments.into_iter().max()?))
    };

    if let Some(&crash) = crashes.last() {
        // The log that was read belongs to the last exit only.
        let cause =
            seen.filter(|_| last_exit == Some(crash)).map_or_else(|| crash.describe(), |seen| seen.explain(crash));
        let evidence =
            if crashes.len() > 1 { format!("crashed at least {} times, last {cause}", crashes.len()) } else { cause };
        let severity = if crashes.len() >= loop_restarts as usize { Severity::Critical } else { Severity::Warning };
        let kind = if crashes.iter().any(|crash| crash.out_of_memory) { Kind::OutOfMemory } else { Kind::Crash };
        return episode(severity, kind, evidence, crashes.iter().map(|crash| crash.at).collect());
    }
    let fault =
        |kind, evidence: &str, is_it| episode(Severity::Warning, kind, evidence.to_owned(), times(is_it).collect());
    fault(Kind::OutOfMemory, "one of its processes was killed for lack of memory (OOM)", |event| event.action == "oom")
        .or_else(|| fault(Kind::Other, "turned unhealthy", Event::turned_unhealthy))
        .or_else(|| {
            let own_start = seen.and_then(|seen| seen.details.state.started_at).filter(is_within);
            let start = times(|event| event.action == "start").chain(own_start).max();
            let stop = exits.last();
            let evidence = match (stop, start) {
                (Some(stop), Some(start)) if start > stop.at && seen.is_some_and(|seen| seen.details.is_up()) => {
                    format!("{}, then started", stop.describe())
                }
                (Some(stop), Some(_)) => format!("started, then {}", stop.describe()),
                (Some(stop), None) => stop.describe(),
                (None, _) => "started".to_owned(),
            };
            episode(Severity::Info, Kind::Other, evidence, stop.map(|stop| stop.at).into_iter().chain(start).collect())
        })
}

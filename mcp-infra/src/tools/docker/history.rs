//! What happened to a container within a period and is over, as far as the engine remembers.

use jiff::Timestamp;

use super::status::ContainerStatus;
use super::trouble::{Kind, SETTLED, Trouble};
use crate::model::survey::Severity;
use crate::model::time::Window;
use crate::sources::docker::events::{self, Event, SAME_MOMENT};
use crate::sources::docker::exit::Exit;

/// A trouble, and when it ended.
type Episode = (Trouble, Timestamp);

/// Its trouble, or else its stops and starts. A removed container has only `events`.
pub(super) fn episode(
    events: &[Event],
    seen: Option<&ContainerStatus>,
    window: Window,
    loop_restarts: u32,
) -> Option<Episode> {
    let mut exits = events::exits(events);
    if let Some(last) = seen.and_then(ContainerStatus::last_exit) {
        exits.pop_if(|exit| exit.at.duration_since(last.at).abs() <= SAME_MOMENT);
        exits.push(last);
    }
    let history = History { events, seen, exits, window };
    history
        .crashes(loop_restarts)
        .or_else(|| history.lost_processes())
        .or_else(|| history.ill_health())
        .or_else(|| history.stops_and_starts())
}

struct History<'a> {
    events: &'a [Event],
    seen: Option<&'a ContainerStatus>,
    /// Oldest first, also those outside the window.
    exits: Vec<Exit>,
    window: Window,
}

impl History<'_> {
    fn crashes(&self, loop_restarts: u32) -> Option<Episode> {
        let all = || self.exits.iter().copied().filter(|exit| exit.is_crash());
        let crashes: Vec<Exit> = all().filter(|crash| self.overlaps(crash.at, self.outage_end(*crash))).collect();
        let (first, last) = (*crashes.first()?, *crashes.last()?);
        // The log that was read belongs to the last exit only.
        let with_log = self.seen.filter(|seen| seen.last_exit() == Some(last));
        let cause = with_log.map_or_else(|| last.describe(), |seen| seen.explain(last));
        let evidence =
            if crashes.len() > 1 { format!("crashed at least {} times, last {cause}", crashes.len()) } else { cause };
        let severity = if crashes.len() >= loop_restarts as usize { Severity::Critical } else { Severity::Warning };
        let kind = if crashes.iter().any(|crash| crash.out_of_memory) { Kind::OutOfMemory } else { Kind::Crash };
        // The crashes may have gone on after the window.
        let ended = all().filter(|crash| crash.at >= last.at).fold(last.at, |ended, crash| {
            if crash.at.duration_since(ended) <= SETTLED { self.outage_end(crash) } else { ended }
        });
        Some((Trouble::event(severity, kind, evidence, Some(first.at)), ended))
    }

    /// A service is down until its next start. A job's failure is over at once.
    fn outage_end(&self, crash: Exit) -> Timestamp {
        let is_service = self.seen.is_some_and(ContainerStatus::is_meant_to_run);
        // A run can be over before the engine has told of its start, which still comes before its `die`.
        let deaths = self.events.iter().filter(|event| event.action == "die").map(Event::time);
        let told = deaths.filter(|at| *at >= crash.at).min().filter(|at| at.duration_since(crash.at) <= SAME_MOMENT);
        self.starts().filter(|start| is_service && *start > told.unwrap_or(crash.at)).min().unwrap_or(crash.at)
    }

    fn lost_processes(&self) -> Option<Episode> {
        let kills = self.events.iter().filter(|event| event.action == "oom").map(|event| (event.time(), event.time()));
        self.spanning(
            Severity::Warning,
            Kind::OutOfMemory,
            "one of its processes was killed for lack of memory (OOM)",
            kills,
        )
    }

    fn ill_health(&self) -> Option<Episode> {
        let ends_it = |event: &&Event| event.action == "die" || event.action == "health_status: healthy";
        let spells = self.events.iter().filter(|event| event.turned_unhealthy()).map(Event::time).map(|began| {
            (began, self.events.iter().filter(ends_it).map(Event::time).find(|at| *at > began).unwrap_or(began))
        });
        self.spanning(Severity::Warning, Kind::Other, "turned unhealthy", spells)
    }

    fn stops_and_starts(&self) -> Option<Episode> {
        let start = self.starts().filter(|at| self.overlaps(*at, *at)).max();
        let stop = self.exits.iter().rfind(|exit| self.overlaps(exit.at, exit.at));
        let evidence = match (stop, start) {
            (Some(stop), Some(start)) if start > stop.at && self.seen.is_some_and(|seen| seen.details.is_up()) => {
                format!("{}, then started", stop.describe())
            }
            (Some(stop), Some(_)) => format!("started, then {}", stop.describe()),
            (Some(stop), None) => stop.describe(),
            (None, _) => "started".to_owned(),
        };
        let moments = stop.map(|stop| stop.at).into_iter().chain(start);
        self.spanning(Severity::Info, Kind::Other, &evidence, moments.map(|at| (at, at)))
    }

    fn starts(&self) -> impl Iterator<Item = Timestamp> {
        let own = self.seen.and_then(|seen| seen.details.state.started_at);
        self.events.iter().filter(|event| event.action == "start").map(Event::time).chain(own)
    }

    fn overlaps(&self, began: Timestamp, ended: Timestamp) -> bool {
        began <= self.window.end && ended >= self.window.start
    }

    /// One episode over those of the spells, each a beginning and an end, that touch the window.
    fn spanning(
        &self,
        severity: Severity,
        kind: Kind,
        evidence: &str,
        spells: impl Iterator<Item = (Timestamp, Timestamp)>,
    ) -> Option<Episode> {
        let within = spells.filter(|(began, ended)| self.overlaps(*began, *ended));
        let (began, ended) = within.reduce(|all, next| (all.0.min(next.0), all.1.max(next.1)))?;
        Some((Trouble::event(severity, kind, evidence, Some(began)), ended))
    }
}

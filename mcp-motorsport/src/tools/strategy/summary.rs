//! A strategy in a few sentences.

use std::collections::BTreeMap;

use mcp_common::text;

use super::analysis::{Compound, Place};
use super::answer::{View, gained, tenths};
use super::plan::{Plan, Run};
use super::undercuts::Undercut;
use crate::analysis::sessions::Driver;
use crate::analysis::timing::lap_list;
use crate::analysis::timing::neutralisations::Neutralised;
use crate::analysis::timing::visits::{Purpose, Visit};

/// More cars than this are counted, not named.
const MOST_NAMED: usize = 8;

pub(super) fn summary(view: &View) -> String {
    let (title, is_race) = (view.found.title(), view.found.session.kind.is_race());
    let told = |(index, driver): (usize, &Driver)| {
        let (name, place) = (&driver.surname, if index == 0 { format!(" in the {title}") } else { String::new() });
        match view.plans().find(|plan| plan.car == driver.number) {
            None => format!("OpenF1 has no stints for {name}{place}."),
            Some(plan) if is_race => {
                let exit = match (plan.disqualified, plan.retired) {
                    (true, _) => ", and was disqualified",
                    (_, true) => ", and retired",
                    _ => "",
                };
                format!("{name} ran {}{place}, with {}{exit}.", stints(plan), stops(plan))
            }
            Some(plan) => format!("{name} ran {}{place}.", stints(plan)),
        }
    };
    let opening = match view.drivers {
        drivers @ [_, ..] => {
            let each = drivers.iter().enumerate().map(told).collect::<Vec<_>>().join(" ");
            if view.plans().next().is_none() {
                return each;
            }
            each
        }
        [] if is_race => field(view),
        [] => {
            let compounds = view.analysis.compounds();
            let used = compounds.iter().map(|compound| format!("{} on {}", compound.stints, compound.name));
            let stints = text::count(view.plans().map(|plan| plan.runs.len()).sum(), "stint");
            let used = if compounds.is_empty() { "compounds unknown".into() } else { text::list(used) };
            format!("The {title} had {stints}: {used}.")
        }
    };
    let sentences = [
        Some(opening),
        places(view),
        quickest(view),
        neutralised(view, Neutralised::SafetyCar),
        neutralised(view, Neutralised::VirtualSafetyCar),
        not_stops(view),
        degradation(view),
        undercuts(view),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// "medium 1–16, hard 17–40, hard 41–58".
fn stints(plan: &Plan) -> String {
    let stint = |Run { stint, .. }: &Run| {
        let (compound, first, last) =
            (stint.compound.as_deref().unwrap_or("unknown tyres"), stint.laps.start(), stint.laps.end());
        if first == last { format!("{compound} {first}") } else { format!("{compound} {first}–{last}") }
    };
    plan.runs.iter().map(stint).collect::<Vec<_>>().join(", ")
}

fn stops(plan: &Plan) -> String {
    let laps: Vec<_> = plan.stops().map(|stop| stop.lap).collect();
    let count = text::count(laps.len(), "pit stop");
    lap_list(laps).map_or("no pit stop on record".into(), |laps| format!("{count} ({laps})"))
}

/// "lap 16, P3 (+5.1 s) to P9 (+20.3 s)", for one driver.
fn places(view: &View) -> Option<String> {
    view.driver()?;
    let told = |place: Place| match place.gap.filter(|_| place.position > 1) {
        Some(gap) => format!("P{} (+{:.1} s)", place.position, tenths(gap)),
        None => format!("P{}", place.position),
    };
    let stops = view.stops().filter_map(|(car, stop)| {
        let [before, after] = view.around(car, stop);
        let before = before.map(|place| format!("{} ", told(place))).unwrap_or_default();
        Some(format!("lap {}, {before}to {}", stop.lap, told(after?)))
    });
    let stops: Vec<_> = stops.collect();
    (!stops.is_empty()).then(|| format!("Place and gap to the leader across each stop: {}.", stops.join("; ")))
}

fn field(view: &View) -> String {
    let mut by_stops: BTreeMap<usize, usize> = BTreeMap::new();
    for plan in view.plans().filter(|plan| !plan.retired) {
        *by_stops.entry(plan.stops().count()).or_default() += 1;
    }
    let count = view.stops().count();
    let split = by_stops.iter().map(|(&stops, cars)| format!("{cars} made {}", text::count(stops, "stop")));
    let stops = match count {
        0 => "no pit stop on record".into(),
        _ if !view.analysis.is_whole() => format!("{} on record, which may not be all", text::count(count, "pit stop")),
        _ if by_stops.is_empty() => text::count(count, "pit stop"),
        _ => format!("{}; of the cars not listed as retired, {}", text::count(count, "pit stop"), text::list(split)),
    };
    let podium = view.plans().filter_map(|plan| {
        let place = plan.position.filter(|&place| place <= 3)?;
        Some(format!(" {} (P{place}) ran {}.", view.name(plan.car), stints(plan)))
    });
    format!("The {} had {stops}.{}", view.found.title(), podium.collect::<String>())
}

/// Of the whole field, whoever was asked about.
fn quickest(view: &View) -> Option<String> {
    let whose = |time: String, stops: &[(u32, &Visit)]| {
        let told = stops.iter().take(MOST_NAMED);
        text::list(told.map(|(car, stop)| format!("{}'s {time} s on lap {}", view.name(*car), stop.lap)))
    };
    let standing = view.analysis.quickest(|stop| stop.stationary);
    let standing = standing.map(|(time, stops)| whose(format!("{:.1}", time.seconds()), &stops));
    let lane = view.analysis.quickest(|stop| stop.lane).map(|(time, stops)| whose(time.seconds().to_string(), &stops));
    let all_timed = view.analysis.stops().all(|(_, stop)| stop.lane.or(stop.stationary).is_some());
    let quickest = if all_timed && view.analysis.is_whole() {
        "quickest stop of the race"
    } else {
        "quickest stop with a time on record"
    };
    match (standing, lane) {
        (Some(standing), Some(lane)) => {
            Some(format!("The {quickest} was {standing} (stationary); by lane time, {lane}."))
        }
        (Some(standing), None) => Some(format!("The {quickest} was {standing} (stationary).")),
        (None, lane) => lane.map(|lane| format!("The {quickest}, by time in the pit lane, was {lane}.")),
    }
}

/// "Alonso and Gasly on lap 17; Ocon on lap 18".
fn by_lap<'a>(view: &View, visits: impl Iterator<Item = (u32, &'a Visit)>) -> Option<String> {
    let mut laps: BTreeMap<u32, Vec<String>> = BTreeMap::new();
    for (car, visit) in visits {
        laps.entry(visit.lap).or_default().push(view.name(car));
    }
    let who = |names: &Vec<String>| match names.len() {
        ..=MOST_NAMED => text::list(names),
        cars => format!("{cars} cars"),
    };
    let laps: Vec<_> = laps.into_iter().collect();
    let told = laps.chunk_by(|one, next| one.1 == next.1).filter_map(|same| {
        Some(format!("{} on {}", who(&same.first()?.1), lap_list(same.iter().map(|(lap, _)| *lap))?))
    });
    (!laps.is_empty()).then(|| told.collect::<Vec<_>>().join("; "))
}

fn neutralised(view: &View, cause: Neutralised) -> Option<String> {
    view.stops().next()?;
    view.analysis.timing.periods().iter().find(|period| period.cause == cause)?;
    let who = by_lap(view, view.stops().filter(|(_, stop)| stop.under == Some(cause)));
    let nobody = || match view.drivers {
        [] => "Nobody stopped".into(),
        drivers => format!("{} did not stop", text::list(drivers.iter().map(|driver| &driver.surname))),
    };
    Some(match who {
        Some(who) => format!("Stopped under the {}: {who}.", cause.name()),
        None => format!("{} under the {}.", nobody(), cause.name()),
    })
}

fn not_stops(view: &View) -> Option<String> {
    let told = Purpose::NOT_STOPS.into_iter().filter_map(|purpose| {
        let who = by_lap(view, view.visits().filter(|(_, visit)| visit.purpose == purpose))?;
        Some(format!("{}, which is no pit stop: {who}.", text::capitalised(purpose.action())))
    });
    Some(told.collect::<Vec<_>>().join(" ")).filter(|told| !told.is_empty())
}

fn degradation(view: &View) -> Option<String> {
    let figures: Vec<_> = if view.driver().is_some() {
        let figure = |Run { stint, pace }: &Run| {
            let (compound, first) = (stint.compound.as_deref().unwrap_or("unknown tyres"), stint.laps.start());
            Some(format!("{:+.3} on {compound} from lap {first}", pace.degradation.ok()?))
        };
        view.plans().flat_map(|plan| &plan.runs).filter_map(figure).collect()
    } else {
        let compounds = view.analysis.compounds();
        let figure = |used: &Compound| {
            let stints = text::count(used.stints_with_degradation, "stint");
            Some(format!("{:+.3} on {} ({stints})", used.degradation?, used.name))
        };
        compounds.iter().filter_map(figure).collect()
    };
    let whose = if view.drivers.len() > 1 { " of the whole field" } else { "" };
    (!figures.is_empty()).then(|| format!("Fuel-corrected degradation{whose}, in s a lap: {}.", text::list(figures)))
}

fn undercuts(view: &View) -> Option<String> {
    let told = |undercut: &Undercut| {
        let (name, rival, gained) = (view.name(undercut.car), view.name(undercut.rival), gained(undercut));
        let change = if gained < 0.0 { "lost" } else { "gained" };
        let outcome = if undercut.passed() { "passed" } else { "stayed behind" };
        let slow_stop = undercut.slow_stop().map(|gain| {
            let slower = if gain.0 > 0 { &rival } else { &name };
            format!(" ({slower} spent {:.1} s longer in the pit lane)", gain.abs().seconds())
        });
        let slow_stop = slow_stop.unwrap_or_default();
        format!("{name} on {rival} (lap {}) {change} {:.1} s and {outcome}{slow_stop}", undercut.lap, gained.abs())
    };
    let merit = |undercut: &&Undercut| (undercut.passed(), undercut.slow_stop().is_none(), undercut.gained());
    let Some(best) = view.undercuts().max_by_key(merit) else {
        let has_laps = view.plans().flat_map(|plan| &plan.runs).any(|run| run.pace.best.is_some());
        return view.stops().next().filter(|_| has_laps).map(|_| "No undercut shows in the laps on record.".into());
    };
    if !view.drivers.is_empty() {
        return Some(format!("Undercuts: {}.", view.undercuts().map(told).collect::<Vec<_>>().join("; ")));
    }
    let (tried, worked) = (view.undercuts().count(), view.undercuts().filter(|undercut| undercut.passed()).count());
    let which = if best.slow_stop().is_none() { "the best with no slow stop" } else { "the best" };
    Some(format!("{} tried, {worked} got past; {which}: {}.", text::count(tried, "undercut"), told(best)))
}

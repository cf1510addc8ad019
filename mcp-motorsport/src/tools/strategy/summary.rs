//! A strategy in sentences, the most telling first.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use mcp_common::text;

use super::analysis::Compound;
use super::answer::{View, gained, tenths};
use super::plan::{Plan, Run};
use super::safety_cars::{Interruption, Move};
use super::undercuts::Undercut;
use crate::analysis::sessions::Driver;
use crate::analysis::timing::lap_list;
use crate::analysis::timing::neutralisations::Neutralised;
use crate::analysis::timing::visits::{Purpose, Visit};

/// More cars than this are counted, not named.
const MOST_NAMED: usize = 8;
/// The same, for cars that gained or lost as many places as each other.
const MOST_LEVEL: usize = 2;
/// A cost that rests on fewer stops than this says so.
const FEW_STOPS: usize = 5;

pub(super) fn findings(view: &View) -> Vec<String> {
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
    let mut findings: Vec<_> = match view.drivers {
        [] if is_race => [field(view)].into_iter().chain(podium(view, 1..=1)).collect(),
        [] => {
            let compounds = view.analysis.compounds();
            let used = compounds.iter().map(|compound| format!("{} on {}", compound.stints, compound.name));
            let stints = text::count(view.plans().map(|plan| plan.runs.len()).sum(), "stint");
            let used = if compounds.is_empty() { "compounds unknown".into() } else { text::list(used) };
            vec![format!("The {title} had {stints}: {used}.")]
        }
        drivers => drivers.iter().enumerate().map(told).collect(),
    };
    if !view.drivers.is_empty() && view.plans().next().is_none() {
        return findings;
    }
    // For a driver, these explain a change of tyres that is not among the stops.
    findings.extend(not_stops(view).filter(|_| !view.drivers.is_empty()));
    findings.extend([places(view), cost(view), own_costs(view)].into_iter().flatten());
    findings.extend(podium(view, 2..=3).filter(|_| is_race && view.drivers.is_empty()));
    findings.extend(quickest(view));
    findings.extend(
        [Neutralised::SafetyCar, Neutralised::VirtualSafetyCar].into_iter().filter_map(|it| neutralised(view, it)),
    );
    findings.extend(through_safety_cars(view));
    findings.extend(not_stops(view).filter(|_| view.drivers.is_empty()));
    findings.extend(degradation(view).into_iter().chain(undercuts(view)));
    findings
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

/// "Stopping took Norris from P3 to P9 (lap 16).", for one driver.
fn places(view: &View) -> Option<String> {
    let driver = view.driver()?;
    let stops = view.stops().filter_map(|(car, stop)| {
        let [before, after] = view.around(car, stop);
        Some((before?.position, after?.position, stop.lap))
    });
    let (kept, changed): (Vec<_>, Vec<_>) = stops.partition(|(before, after, _)| before == after);
    if changed.is_empty() {
        return Some(format!(
            "Stopping on {} cost {} no place.",
            lap_list(kept.iter().map(|it| it.2))?,
            driver.surname
        ));
    }
    let changed = changed.iter().map(|(before, after, lap)| format!("from P{before} to P{after} (lap {lap})"));
    Some(format!("Stopping took {} {}.", driver.surname, text::list(changed)))
}

fn field(view: &View) -> String {
    let mut by_stops: BTreeMap<usize, usize> = BTreeMap::new();
    for plan in view.plans().filter(|plan| !plan.retired) {
        *by_stops.entry(plan.stops().count()).or_default() += 1;
    }
    let count = view.stops().count();
    let split = by_stops
        .iter()
        .map(|(&stops, cars)| format!("{} made {}", text::count(*cars, "car"), text::count(stops, "stop")));
    let stops = match count {
        0 => "no pit stop on record".into(),
        _ if !view.analysis.is_whole() => format!("{} on record, which may not be all", text::count(count, "pit stop")),
        // Without the result, a car that retired looks like one that never stopped.
        _ if by_stops.is_empty() || view.analysis.timing.results().is_empty() => text::count(count, "pit stop"),
        _ => format!("{}; leaving out retirements, {}", text::count(count, "pit stop"), text::list(split)),
    };
    format!("The {} had {stops}.", view.found.title())
}

fn podium(view: &View, places: RangeInclusive<u32>) -> impl Iterator<Item = String> {
    view.plans().filter_map(move |plan| {
        let place = plan.position.filter(|place| places.contains(place))?;
        Some(format!("{} (P{place}) ran {}.", view.name(plan.car), stints(plan)))
    })
}

/// "A stop cost about 21.5 s, and 12.0 s under the safety car."
fn cost(view: &View) -> Option<String> {
    let costs = &view.analysis.costs.usual;
    let losses = costs.iter().filter_map(|cost| {
        let when = cost.under.map_or("at racing speed".into(), |cause| format!("under the {}", cause.name()));
        let few =
            if cost.measured < FEW_STOPS { format!(" (from only {} stops)", cost.measured) } else { String::new() };
        Some(format!("{:.1} s {when}{few}", tenths(cost.loss?)))
    });
    match text::list(losses) {
        losses if losses.is_empty() => {
            let lane = tenths(costs.iter().find_map(|cost| cost.lane)?);
            Some(format!(
                "A stop took about {lane:.1} s in the pit lane, but what it cost on track cannot be measured."
            ))
        }
        losses => Some(format!("A stop cost about {losses}.")),
    }
}

/// The usual cost is the field's, and a driver's own stop may have been in other weather.
fn own_costs(view: &View) -> Option<String> {
    let driver = view.driver().filter(|_| view.analysis.costs.usual.iter().any(|cost| cost.loss.is_some()))?;
    let costs: Vec<_> =
        view.stops().map(|(car, stop)| (stop.lap, view.analysis.costs.each.get(&(car, stop.lap)))).collect();
    let known = costs.iter().filter_map(|(lap, loss)| Some(format!("{:.1} s on lap {lap}", tenths(*(*loss)?))));
    let unknown = lap_list(costs.iter().filter(|(_, loss)| loss.is_none()).map(|(lap, _)| *lap));
    let name = &driver.surname;
    match (Some(text::list(known)).filter(|each| !each.is_empty()), unknown) {
        (Some(each), Some(laps)) => Some(format!("{name} lost {each}; the loss on {laps} cannot be measured.")),
        (Some(each), None) => Some(format!("{name} lost {each}.")),
        (None, laps) => Some(format!("What {name} lost on {} cannot be measured.", laps?)),
    }
}

fn through_safety_cars(view: &View) -> Vec<String> {
    let told = |moved: &Move| {
        let change = match moved.gained {
            0 if !moved.owes_to_retirements() => return format!("{} stayed P{}", view.name(moved.car), moved.after),
            0 => "gained none".into(),
            places => format!("{} {}", if places > 0 { "gained" } else { "lost" }, places.abs()),
        };
        // "Lost 1 (P12 to P11)" would be true after two retirements, but reads as a mistake.
        let places = (!moved.owes_to_retirements()).then(|| format!("P{} to P{}", moved.before, moved.after));
        let details: Vec<_> =
            places.into_iter().chain(moved.pitted.map(|when| format!("pitted {}", when.name()))).collect();
        let details = if details.is_empty() { String::new() } else { format!(" ({})", details.join(", ")) };
        format!("{} {change}{details}", view.name(moved.car))
    };
    let each = |it: &Interruption| {
        let mut moves = view.moves(it);
        let outcome = match (moves.first(), moves.last()) {
            _ if it.moves.is_none() => "the order is unknown".into(),
            (Some(best), Some(worst)) if view.drivers.is_empty() => {
                let extremes = [best.gained, worst.gained];
                moves.retain(|moved| extremes.contains(&moved.gained));
                let level = moves.chunk_by(|one, next| one.gained == next.gained).map(|level| match level {
                    [one, ..] if level.len() > MOST_LEVEL => {
                        format!("{}, as did {} others", told(one), level.len() - 1)
                    }
                    _ => text::list(level.iter().map(|moved| told(moved))),
                });
                level.collect::<Vec<_>>().join("; ")
            }
            (Some(_), _) => text::list(moves.into_iter().map(told)),
            _ if view.drivers.is_empty() => "none changed hands".into(),
            _ => return None,
        };
        Some(format!("Places through the {} ({}): {outcome}.", it.name(), lap_list(it.laps.clone())?))
    };
    // Without laps, one note says so for all.
    let known = view.analysis.interruptions.iter().filter(|_| view.analysis.timing.has_laps());
    known.filter_map(each).collect()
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
            Some(format!("The {quickest} was {standing}, standing still; the least time in the pit lane was {lane}."))
        }
        (Some(standing), None) => Some(format!("The {quickest} was {standing}, standing still.")),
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

fn not_stops(view: &View) -> impl Iterator<Item = String> {
    Purpose::NOT_STOPS.into_iter().filter_map(|purpose| {
        let who = by_lap(view, view.visits().filter(|(_, visit)| visit.purpose == purpose))?;
        Some(format!("{}, which is no pit stop: {who}.", text::capitalised(purpose.action())))
    })
}

fn degradation(view: &View) -> Option<String> {
    let figures: Vec<_> = if view.driver().is_some() {
        let figure = |Run { stint, pace }: &Run| {
            let (compound, first) = (stint.compound.as_deref().unwrap_or("unknown tyres"), stint.laps.start());
            Some(format!("{:+.3} s a lap on {compound} from lap {first}", pace.degradation.ok()?))
        };
        view.plans().flat_map(|plan| &plan.runs).filter_map(figure).collect()
    } else {
        let compounds = view.analysis.compounds();
        let figure = |used: &Compound| {
            let stints = text::count(used.stints_with_degradation, "stint");
            Some(format!("{:+.3} s a lap on {} ({stints})", used.degradation?, used.name))
        };
        compounds.iter().filter_map(figure).collect()
    };
    let whose = if view.drivers.len() > 1 { " of the whole field" } else { "" };
    (!figures.is_empty()).then(|| format!("Allowing for fuel, the degradation{whose} was {}.", text::list(figures)))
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
        let (lap, gain) = (undercut.lap, gained.abs());
        format!("{name} stopped before {rival} on lap {lap}, {change} {gain:.1} s and {outcome}{slow_stop}")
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
    if tried == 1 {
        return Some(format!("The only undercut: {}.", told(best)));
    }
    let worked = if worked == 0 { "none".into() } else { worked.to_string() };
    let is_beaten = view.undercuts().any(|other| other.passed() == best.passed() && other.gained() > best.gained());
    let which = if is_beaten { "The best, leaving out those helped by a rival's slow stop" } else { "The best" };
    Some(format!("Of {}, {worked} worked. {which}: {}.", text::count(tried, "undercut"), told(best)))
}

//! A session in sentences: its outcome, then what shaped it, and last what did not happen.

use mcp_common::text;

use super::deleted::Deletion;
use super::event::{Event, What, Within};
use super::facts::Facts;
use super::{driver, flags, race, stewards, timed_session, weather};
use crate::analysis::sessions::ResolvedSession;
use crate::analysis::timing::stewards::Case;

/// More penalties or deleted laps than this are counted, not named.
const MOST_NAMED: usize = 6;
const MOST_DEMOTIONS_TOLD: usize = 3;
const MOST_RETIREMENTS_TOLD: usize = 3;

/// What concerns the driver and the phase that were asked about.
pub(super) struct Record<'a> {
    pub events: &'a [Event],
    pub flags: Vec<Event>,
    pub cases: &'a [Case],
    pub deletions: &'a [Deletion],
}

pub(super) fn findings(found: &ResolvedSession, facts: &Facts, car: Option<u32>, record: &Record) -> Vec<String> {
    let title = found.title();
    let no_result = || format!("OpenF1 has no result for the {title}.");
    let cut_short = !facts.control.is_empty() && !facts.has_every_message();
    let cut_short = cut_short.then(|| "Race control's messages stop before the end.".to_owned());
    let interruptions = flags::interruptions(facts, &record.flags);
    let no_interruption = flags::no_interruption(facts).filter(|_| interruptions.is_none());
    let (mut penalty, mut no_penalty) = (None, penalties(facts, car, record.cases));
    if record.cases.iter().any(|case| case.penalty().is_some()) {
        penalty = no_penalty.take();
    }
    let rain = weather::rain(facts);
    let mut findings = match (facts.kind.is_race(), car) {
        (true, Some(car)) => {
            let outcome = Some(driver::opening(facts, car, &title));
            let own = driver::stops_and_lead(facts, car).into_iter().map(Some);
            let first = [outcome, driver::on_track(facts, car), cut_short, penalty];
            first.into_iter().chain(own).chain([interruptions, rain]).collect()
        }
        (true, None) => {
            let won = race::outcome(facts, &format!(" the {title}")).map_or_else(no_result, |won| won + ".");
            let lead = race::lead(facts, record.events.iter().filter(|event| event.what == What::Lead).count());
            let mover = race::best_move(facts, &race::movers(facts)).map(|best| best + ".");
            vec![
                Some(won),
                cut_short,
                interruptions,
                rain,
                exits(facts, record.events),
                lead,
                demoted(facts),
                mover,
                penalty,
            ]
        }
        (false, _) => {
            let outcome = match car {
                Some(car) => timed_session::driver_outcome(facts, car, &title),
                None => timed_session::outcome(facts, &title, found.phase).unwrap_or_else(no_result),
            };
            vec![Some(outcome), cut_short, interruptions, rain, penalty]
        }
    };
    findings.extend([no_interruption, no_penalty, deleted_sentence(facts, record.deletions), weather::climate(facts)]);
    findings.into_iter().flatten().collect()
}

/// Many retirements are only named. The events have their laps.
fn exits(facts: &Facts, events: &[Event]) -> Option<String> {
    let of_kind = |what| events.iter().filter(move |event| event.what == what);
    let mut told: Vec<_> = of_kind(What::Retirement).map(|event| event.text.clone()).collect();
    if told.len() > MOST_RETIREMENTS_TOLD {
        let cars = of_kind(What::Retirement).filter_map(|event| event.cars.first());
        told = vec![format!("{} did not finish", text::list(cars.map(|&car| facts.name(car))))];
    }
    told.extend(of_kind(What::Disqualification).map(|event| event.text.clone()));
    if told.is_empty() {
        return (!facts.results().is_empty() && facts.absent().is_empty()).then(|| "No retirements.".into());
    }
    Some(format!("{}; OpenF1 gives no causes, but get_results may.", told.join("; ")))
}

/// The demotions that changed the order. The rest are among the events.
fn demoted(facts: &Facts) -> Option<String> {
    let moved: Vec<_> = facts.demotions.iter().filter(|it| !it.dropped_behind.is_empty()).collect();
    match moved.len() {
        0 => None,
        1..=MOST_DEMOTIONS_TOLD => {
            let clauses: Vec<_> = moved.iter().map(|it| it.clause(|car| facts.name(car))).collect();
            Some(format!("{}.", text::capitalised(&clauses.join("; "))))
        }
        cars => Some(format!("{cars} cars are classified behind one that they led over the line.")),
    }
}

fn penalties(facts: &Facts, car: Option<u32>, cases: &[Case]) -> Option<String> {
    let whom = car.map(|car| format!(" for {}", facts.name(car))).unwrap_or_default();
    let named =
        cases.iter().filter_map(|case| Some(format!("{} for {}", case.penalty()?, stewards::names(case, facts))));
    let is_late = |case: &Case| case.penalty().is_some() && stewards::event(case, facts).within == Within::AfterTheFlag;
    let during = if cases.iter().any(is_late) { "during or just after" } else { "during" };
    let given = format!("given {during} the {}", if facts.kind.is_race() { "race" } else { "session" });
    match named.collect::<Vec<_>>().as_slice() {
        [] if !facts.kind.is_race() || facts.control.is_empty() => None,
        [] if facts.demotions.iter().any(|it| car.is_none_or(|car| it.car == car)) => {
            Some("Race control's messages do not say why the result differs from the finish on track.".into())
        }
        [] => Some(format!("No penalty{whom} {given}{}.", facts.as_far_as_known())),
        [one] => Some(format!("One penalty {given}: {one}.")),
        many if many.len() > MOST_NAMED => Some(format!("{} penalties {given}.", many.len())),
        some => Some(format!("{} penalties {given}: {}.", some.len(), some.join("; "))),
    }
}

fn deleted_sentence(facts: &Facts, deletions: &[Deletion]) -> Option<String> {
    let laps = text::count(deletions.len(), "lap");
    match deletions.len() {
        0 => (!facts.control.is_empty()).then(|| format!("No lap deleted{}.", facts.as_far_as_known())),
        count if count > MOST_NAMED || facts.kind.is_race() => Some(format!("{laps} deleted.")),
        _ => Some(format!("{laps} deleted: {}.", text::list(deletions.iter().map(|lap| lap.label(facts))))),
    }
}

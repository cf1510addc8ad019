//! What a strategy's figures assume, and why some are missing.

use mcp_common::text;

use super::answer::View;
use super::plan::{Plan, Run};
use super::undercuts::{LATEST_REPLY, RANGE};
use crate::analysis::timing::pace::{FEWEST_FOR_DEGRADATION, Withheld};
use crate::analysis::timing::{discrepancies, lap_list};

pub(super) fn notes(view: &View) -> impl Iterator<Item = String> {
    let undercuts = view.undercuts().next().map(|_| {
        format!(
            "An undercut is a stop from within {} s behind a rival who stops 1 to {LATEST_REPLY} laps later. Positive gaps are behind.",
            RANGE.seconds()
        )
    });
    let unknown = |plan: &Plan| plan.runs.iter().any(|run| run.stint.compound.is_none());
    let unknown =
        who(view, unknown).map(|who| format!("OpenF1 lacks a stint or its compound for {who}; it is not guessed."));
    let missing = who(view, |plan| !plan.missing_laps.is_empty())
        .map(|who| format!("OpenF1 lacks some laps of {who}; figures rest on the others."));
    let cars: Vec<_> = view.plans().map(|plan| (view.name(plan.car), view.analysis.timing.car(plan.car))).collect();
    let others = [
        method(view),
        withheld(view),
        weather(view),
        undercuts,
        overlap(view),
        moves(view),
        stop_times(view),
        unknown,
        missing,
    ];
    discrepancies::notes(&cars).into_iter().chain(others.into_iter().flatten())
}

fn runs<'a>(view: &'a View) -> impl Iterator<Item = &'a Run> {
    view.plans().flat_map(|plan| &plan.runs)
}

fn who(view: &View, test: impl Fn(&Plan) -> bool) -> Option<String> {
    let names: Vec<_> = view.plans().filter(|plan| test(plan)).map(|plan| view.name(plan.car)).collect();
    match names.len() {
        0 => None,
        1..=5 => Some(text::list(names)),
        cars => Some(text::count(cars, "car")),
    }
}

fn method(view: &View) -> Option<String> {
    let Some(fuel) = view.analysis.fuel else {
        return Some("Qualifying runs are too short for pace or degradation, and it has no pit stops.".into());
    };
    view.analysis.plans.iter().flat_map(|plan| &plan.runs).find_map(|run| run.pace.median)?;
    let load = if fuel.empty_on.is_some() { "an empty tank" } else { "the run's unknown starting load" };
    Some(format!(
        "pace_s is the median clean lap, corrected to {load} by an assumed {:.3} s a lap. Degradation includes traffic and \
         track grip. Compounds mix the whole field's cars.",
        fuel.seconds_per_lap()
    ))
}

fn withheld(view: &View) -> Option<String> {
    view.analysis.fuel?;
    runs(view).find_map(|run| run.pace.best)?;
    let few = format!("under {FEWEST_FOR_DEGRADATION} clean laps");
    let reasons = [
        (Withheld::FewLaps, few.as_str()),
        (Withheld::Weather, "a wet or changing track"),
        (Withheld::Scatter, "lap times too scattered"),
    ];
    let counted = reasons.into_iter().filter_map(|(reason, words)| {
        let stints = runs(view).filter(|run| run.pace.degradation == Err(reason)).count();
        (stints > 0).then(|| format!("{} with {words}", text::count(stints, "stint")))
    });
    let counted: Vec<_> = counted.collect();
    (!counted.is_empty()).then(|| format!("No degradation is given for {}.", text::list(counted)))
}

fn weather(view: &View) -> Option<String> {
    let is_driven = |&lap: &u32| view.plans().any(|plan| plan.run_on(lap).is_some());
    let conditions = &view.analysis.conditions;
    let laps = lap_list(conditions.damp.union(&conditions.slow).copied().filter(is_driven))?;
    Some(format!("Dry-tyre figures and undercuts leave out {laps}, when the track was wet or the whole field slow."))
}

fn overlap(view: &View) -> Option<String> {
    view.stops().find(|&(car, stop)| view.around(car, stop).iter().any(Option::is_some))?;
    let twice = |plan: &Plan| plan.stops().zip(plan.stops().skip(1)).any(|(stop, next)| stop.lap + 1 == next.lap);
    let who = who(view, twice)?;
    Some(format!("{who} stopped on consecutive laps, so the places shown for either stop include the other."))
}

fn moves(view: &View) -> Option<String> {
    let mut shown = view.analysis.interruptions.iter().flat_map(|it| view.moves(it));
    shown.find(|moved| moved.owes_to_retirements())?;
    Some("Gains and losses through a safety car do not count places left by cars that retired meanwhile.".into())
}

fn stop_times(view: &View) -> Option<String> {
    let stops = || view.analysis.stops().map(|(_, stop)| stop);
    let (all, timed) = (stops().count(), stops().filter(|stop| stop.lane.is_some()).count());
    match stops().filter(|stop| stop.stationary.is_some()).count() {
        standing if standing == all => None,
        0 if timed == 0 => Some("OpenF1 timed no stop, so the quickest is unknown here. get_records by=pit_stops has times in the pit lane.".into()),
        0 if timed == all => Some("OpenF1 has no stationary times for this session; they begin in late 2024.".into()),
        0 => Some(format!("Only {timed} of the race's {all} stops have a lane time, and none a stationary time.")),
        standing => {
            Some(format!("The quickest is of the {standing} stops, out of {all}, that have a stationary time."))
        }
    }
}

//! The words of a telemetry answer.

use mcp_common::text;

use super::analysis::{LapComparison, TracedLap};
use super::choice::ChosenLap;
use super::delta::{Stretch, Unaligned};
use crate::analysis::sessions::ResolvedSession;
use crate::model::millis::Millis;

/// A smaller gain or loss is within the error of the method.
const LEAST_NAMED_S: f64 = 0.15;
/// How far the running gap is often out, so that two stretches closer than this cannot be ranked.
const USUAL_ERROR_S: f64 = 0.1;
const HOLES_LISTED: usize = 3;

/// "best lap, lap 23, 1:16.604, medium tyres".
fn described(found: &ResolvedSession, chosen: &ChosenLap) -> String {
    let phase = chosen.lap.phase.and_then(|phase| found.session.kind.phase_name(phase));
    let best = if found.phase.is_some() { "best of the phase" } else { "best lap" };
    let parts = [
        Some(chosen.time.to_string()),
        chosen.is_best.then(|| best.to_owned()),
        phase,
        chosen.car.compound_on(chosen.lap.number).map(|compound| format!("{compound} tyres")),
    ];
    format!("{} ({})", chosen.label(), parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

pub(super) fn of_one(found: &ResolvedSession, run: &TracedLap) -> String {
    let heaviest = run.zones.iter().max_by_key(|zone| zone.entry.speed - zone.apex.speed).map(|zone| {
        let (zones, metres) = (text::count(run.zones.len(), "braking zone"), run.trace.metres_at(zone.entry.seconds));
        format!(" It had {zones}, the heaviest from {} to {} km/h at {metres:.0} m.", zone.entry.speed, zone.apex.speed)
    });
    let throttle = run.trace.full_throttle_percent().map(|share| format!(", {share:.0}% of the time at full throttle"));
    format!(
        "{} in the {}: top speed {} km/h, minimum {} km/h{}.{}",
        described(found, &run.chosen),
        found.title(),
        run.trace.top_speed(),
        run.lowest_speed(),
        throttle.unwrap_or_default(),
        heaviest.unwrap_or_default()
    )
}

pub(super) fn of_two(found: &ResolvedSession, run: &TracedLap, comparison: &LapComparison) -> Vec<String> {
    let [name, others] = [run, comparison.other].map(|each| {
        let is_one_driver = run.chosen.driver == comparison.other.chosen.driver;
        if is_one_driver { each.chosen.label() } else { each.chosen.driver.surname.clone() }
    });
    let mut sentences = vec![format!(
        "{} was {} {} in the {}.",
        described(found, &run.chosen),
        gap_words(comparison.gap, ["faster than", "level with", "slower than"]),
        described(found, &comparison.other.chosen),
        found.title()
    )];
    let swings = [("lost", 1.0), ("gained", -1.0)]
        .map(|(verb, sign)| Some(format!("{name} {verb} most {}.", biggest(&comparison.stretches, sign)?)));
    if swings == [None, None] && comparison.alignment.is_ok() {
        sentences.push(format!("No stretch of the lap made {LEAST_NAMED_S} s of difference."));
    }
    sentences.extend(swings.into_iter().flatten());
    if !comparison.lines.is_empty() {
        let lines = comparison.lines.iter().map(|line| {
            format!("{} after sector {}", gap_words(line.timed_gap, ["ahead", "level", "behind"]), line.sector)
        });
        sentences.push(format!("{name} was {}.", text::list(lines)));
    }
    let [top, others_top] = [run, comparison.other].map(|each| each.trace.top_speed());
    let [low, others_low] = [run, comparison.other].map(TracedLap::lowest_speed);
    sentences.push(format!(
        "{name} reached {top} km/h and {others} {others_top} km/h; their minimums were {low} and {others_low} km/h."
    ));
    sentences
}

/// The stretch that lost most (`sign` 1) or gained most (-1), with any that the method cannot tell from it.
fn biggest(stretches: &[Stretch], sign: f64) -> Option<String> {
    let amount = |stretch: &Stretch| sign * stretch.lost();
    let most = stretches.iter().map(amount).max_by(f64::total_cmp).filter(|&most| most >= LEAST_NAMED_S)?;
    let level = stretches.iter().filter(|each| amount(each) >= (most - USUAL_ERROR_S).max(USUAL_ERROR_S));
    let level: Vec<_> =
        level.map(|each| format!("from {:.0} to {:.0} m (about {:.1} s)", each.from, each.to, amount(each))).collect();
    let tie = if level.len() > 1 { ", too close to rank" } else { "" };
    Some(format!("{}{tie}", text::list(level)))
}

fn gap_words(gap: Millis, [less, same, more]: [&str; 3]) -> String {
    match gap.0 {
        0 => same.to_owned(),
        millis => format!("{} {}", gap.abs().in_words(), if millis < 0 { less } else { more }),
    }
}

/// What makes a lap, or its data, unlike a clean one.
pub(super) fn lap_notes(TracedLap { chosen, trace, .. }: &TracedLap) -> Vec<String> {
    let (label, lap) = (chosen.label(), chosen.lap);
    let marks = [
        (lap.from_the_grid, "began on the grid"),
        (lap.out_lap, "was an out-lap"),
        (lap.in_lap, "was an in-lap"),
        (lap.neutralised.is_some(), "was neutralised"),
        (lap.deleted, "was deleted"),
    ];
    let marks: Vec<_> = marks.into_iter().filter_map(|(applies, words)| applies.then_some(words)).collect();
    let mut notes = Vec::new();
    if !marks.is_empty() {
        notes.push(format!("{label} {}.", text::list(marks)));
    }
    if !trace.holes.is_empty() {
        let places = trace.holes.iter().take(HOLES_LISTED).map(|hole| format!("{:.0} m", trace.metres_at(hole.start)));
        notes.push(format!(
            "The car data of {label} is missing or frozen for {:.1} s, from {}{}. A braking zone or the \
             top or minimum speed may be missed there.",
            trace.missing_seconds(),
            text::list(places),
            if trace.holes.len() > HOLES_LISTED { " among other places" } else { "" }
        ));
    }
    if trace.full_throttle_percent().is_none() || trace.percent_of_time(|sample| sample.braking).is_none() {
        notes.push(format!("Pedal readings are missing for much of {label}, so braking zones may be too."));
    }
    notes
}

pub(super) fn alignment_note(run: &TracedLap, comparison: &LapComparison) -> String {
    let withheld =
        |why: String| format!("The laps cannot be aligned by distance, so only timed gaps are given: {why}.");
    match &comparison.alignment {
        Err(Unaligned::Grid) => withheld("lap 1 begins at each car's own grid slot".into()),
        Err(Unaligned::Hole) => withheld("a hole in the car data is too long".into()),
        Err(Unaligned::Lengths) => {
            withheld(format!("they measure {:.0} m and {:.0} m", run.trace.length(), comparison.other.trace.length()))
        }
        Ok(_) => {
            let timed =
                if comparison.lines.is_empty() { "only at the finish" } else { "at the sector lines and the finish" };
            let uses_pits =
                [run, comparison.other].iter().any(|each| each.chosen.lap.in_lap || each.chosen.lap.out_lap);
            format!(
                "A gap is driver minus other, so positive is slower. It is timed {timed}. Elsewhere it is \
                 an estimate, often 0.1 s out and more in slow corners{}.",
                if uses_pits { " or in a sector that uses the pit lane" } else { "" }
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stretches_within_the_error_of_the_biggest_are_named_with_it() {
        let stretches =
            [(0.0, 0.232), (100.0, -0.3), (200.0, 0.23), (300.0, 0.11), (400.0, -0.16)].map(|(from, lost)| Stretch {
                from,
                to: from + 100.0,
                lowest_speeds: [None; 2],
                gap_before: 0.0,
                gap_after: lost,
            });
        assert_eq!(
            biggest(&stretches, 1.0).unwrap(),
            "from 0 to 100 m (about 0.2 s) and from 200 to 300 m (about 0.2 s), too close to rank"
        );
        assert_eq!(biggest(&stretches, -1.0).unwrap(), "from 100 to 200 m (about 0.3 s)");
        assert_eq!(biggest(&stretches[3..], 1.0), None);
    }
}

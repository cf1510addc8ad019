//! A comparison in words: the verdict, what it rests on, and why there may be none.

use std::cmp::Ordering;

use mcp_common::text;

use super::answer::Pair;
use crate::analysis::timing::gaps::{Basis, FEWEST_CLEAN_LAPS, Gap, Gaps, clean_pairs};
use crate::analysis::timing::{Car, Part, Timed, describe};
use crate::model::millis::Millis;

/// "0.026 s slower than Pérez", or without the name "0.026 s slower".
fn margin(gap: Millis, other: Option<&str>) -> String {
    let (verdict, link) = match gap.cmp(&Millis(0)) {
        Ordering::Less => (format!("{} faster", gap.abs().in_words()), "than"),
        Ordering::Equal => ("level".to_owned(), "with"),
        Ordering::Greater => (format!("{} slower", gap.in_words()), "than"),
    };
    match other {
        Some(other) => format!("{verdict} {link} {other}"),
        None => verdict,
    }
}

fn place(part: Part) -> String {
    match part {
        Part::Sector(index) => format!("in sector {}", index + 1),
        Part::Lap => "over the lap".into(),
    }
}

/// "0.068 s faster than Tsunoda in sector 2 over 52 clean laps".
fn clause(gap: &Gap, other: Option<&str>) -> Option<String> {
    let margin = margin(gap.gap?, other);
    Some(match (gap.laps, gap.part) {
        (Some(laps), Part::Lap) => format!("{margin} per lap over {laps} clean laps"),
        (Some(laps), part) => format!("{margin} {} over {laps} clean laps", place(part)),
        (None, part) => format!("{margin} {}", place(part)),
    })
}

/// One lap's sectors add up to it. A race's medians do not, so only the biggest is told.
fn sectors(basis: Basis, gaps: &Gaps) -> Option<String> {
    let told = |gap: &Gap| clause(&Gap { laps: None, ..*gap }, None);
    if basis == Basis::CleanLaps {
        let biggest = gaps[..3].iter().max_by_key(|gap| gap.gap.map(Millis::abs))?;
        let is_telling = gaps[..3].iter().all(|gap| gap.gap.is_some()) && biggest.gap != Some(Millis(0));
        return told(biggest).filter(|_| is_telling).map(|told| format!("The biggest difference by sector: {told}."));
    }
    let sectors = text::list(gaps[..3].iter().filter_map(told));
    (!sectors.is_empty()).then(|| format!("By sector: {sectors}."))
}

impl Pair<'_> {
    fn phase_name(&self, phase: usize) -> String {
        self.found.session.kind.phase_name(phase).unwrap_or_default()
    }

    pub(super) fn method(&self, basis: Basis) -> String {
        match basis {
            Basis::Phase(phase) if self.found.phase.is_some() => {
                format!("Each driver's best lap of {}", self.phase_name(phase))
            }
            Basis::Phase(phase) => {
                format!("Each driver's best lap of {}, the last phase in which both set a time", self.phase_name(phase))
            }
            Basis::CleanLaps => {
                "The median of same-lap differences, without lap 1, in-laps, out-laps and neutralised laps. Each part has \
                its own median, so the sectors need not add up, and driver_s and other_s are null"
                    .into()
            }
            _ => "Each driver's best lap of the session".into(),
        }
    }

    /// The part asked about, then the lap.
    fn clauses(&self, gaps: &Gaps, other: Option<&str>) -> Option<String> {
        let asked = gaps.iter().filter(|gap| gap.gap.is_some() && (gap.part == self.part || gap.part == Part::Lap));
        let clauses: Vec<_> =
            asked.enumerate().filter_map(|(at, gap)| clause(gap, other.filter(|_| at == 0))).collect();
        (!clauses.is_empty()).then(|| clauses.join(", and "))
    }

    /// `on_track` is how far apart they ended.
    pub(super) fn findings(
        &self,
        basis: Basis,
        gaps: &Gaps,
        best_laps: &Gaps,
        on_track: Option<String>,
    ) -> Vec<String> {
        let [driver, other] = self.names;
        let mut sentences = Vec::new();
        if let Basis::TooFewCleanLaps(laps) = basis {
            sentences.push(too_few(laps, "for both"));
        }
        if let Some(asked) = gaps.iter().find(|gap| gap.part == self.part && gap.gap.is_none()) {
            sentences.push(self.no_gap(asked));
        }
        let label = match basis {
            Basis::Phase(phase) => format!("best laps of {}", self.phase_name(phase)),
            Basis::CleanLaps => "median of same-lap gaps".into(),
            _ => "best laps".into(),
        };
        let clauses = self.clauses(gaps, Some(other));
        sentences.extend(clauses.map(|clauses| format!("{driver} was {clauses} ({label}, {}).", self.found.title())));
        sentences.extend(self.tyres(basis));
        // Whoever asks about one sector wants it before the gap on track.
        let (early, late) = if self.part == Part::Lap { (on_track, None) } else { (None, on_track) };
        sentences.extend(early);
        sentences.extend(sectors(basis, gaps).filter(|_| self.part == Part::Lap));
        // A race's best laps are in a note, and are told here only if they contradict the sector asked about.
        let side = |gaps: &Gaps| gaps.iter().find(|gap| gap.part == self.part)?.gap.map(|gap| gap.0.signum());
        let contradicts = self.part != Part::Lap && side(gaps) != side(best_laps);
        if gaps != best_laps && (basis != Basis::CleanLaps || contradicts) {
            let phases = self.best_phases().unwrap_or_default();
            sentences
                .extend(self.clauses(best_laps, None).map(|clauses| {
                    format!("On their best laps of the whole session{phases}, {driver} was {clauses}.")
                }));
        }
        sentences.extend(late);
        sentences
    }

    /// " (Verstappen's in Q2, Leclerc's in Q3, so not like for like)".
    fn best_phases(&self) -> Option<String> {
        let [driver, other] = self.names;
        let [first, second] = self.cars.map(|car| self.found.session.kind.phase_name(car.best_lap()?.phase?));
        let (first, second) = first.zip(second)?;
        Some(if first == second {
            format!(" (both in {first})")
        } else {
            format!(" ({driver}'s in {first}, {other}'s in {second}, so not like for like)")
        })
    }

    fn no_gap(&self, gap: &Gap) -> String {
        let place = place(gap.part);
        match gap.laps {
            Some(laps) => too_few(laps, &format!("and timed {place} for both")),
            None => format!(
                "OpenF1 has no usable time {place} for {} on the laps compared, so there is no gap there.",
                self.those(|side| gap.times[side].is_none())
            ),
        }
    }

    fn those(&self, test: impl Fn(usize) -> bool) -> String {
        text::list([0, 1].into_iter().filter(|&side| test(side)).map(|side| self.names[side]))
    }

    pub(super) fn why_not(&self, basis: Basis) -> String {
        let untimed = self.those(|side| self.cars[side].best_lap().is_none());
        let reason = match (basis, self.found.phase) {
            _ if !untimed.is_empty() => format!("OpenF1 has no lap time that counts for {untimed}"),
            (Basis::NoCommonPhase, Some(phase)) => {
                let absent = self.those(|side| self.cars[side].official_lap(phase).is_none());
                format!("{absent} set no time in {}", self.phase_name(phase))
            }
            _ => "the result has no phase in which both set a time".into(),
        };
        let too_few = if let Basis::TooFewCleanLaps(laps) = basis {
            format!(" {}", too_few(laps, "for both"))
        } else {
            String::new()
        };
        format!("{} cannot be compared in the {}: {reason}.{too_few}", text::list(self.names), self.found.title())
    }

    /// Which laps the tables show, and on what tyres.
    pub(super) fn laps_used(&self, basis: Basis) -> Vec<String> {
        let kind = self.found.session.kind;
        let listed = |label: &str, laps: [Option<Timed>; 2]| {
            let each = [0, 1].into_iter().filter_map(|side| {
                let lap = laps[side]?;
                let phase = lap.phase.and_then(|phase| kind.phase_name(phase));
                Some(format!("{} {}", self.names[side], describe(lap, self.cars[side], phase)))
            });
            let each: Vec<_> = each.collect();
            (!each.is_empty()).then(|| format!("{label}: {}.", each.join("; ")))
        };
        let Basis::Phase(phase) = basis else {
            return listed("Best laps", self.cars.map(Car::best_lap)).into_iter().collect();
        };
        let elsewhere = [0, 1].into_iter().filter_map(|side| {
            let best = self.cars[side].best_lap()?;
            let best_phase = self.phase_name(best.phase.filter(|&best| best != phase)?);
            Some(format!("{}'s best lap of the session was in {best_phase}: {}.", self.names[side], best.time))
        });
        listed("Laps compared", self.cars.map(|car| car.official_lap(phase))).into_iter().chain(elsewhere).collect()
    }

    /// Tyres can outweigh the drivers, so a difference in them belongs beside the gap.
    fn tyres(&self, basis: Basis) -> Option<String> {
        let laps = match basis {
            Basis::CleanLaps => return self.race_tyres(),
            Basis::Phase(phase) => self.cars.map(|car| car.official_lap(phase)),
            _ => self.cars.map(Car::best_lap),
        };
        let [first, second] = [0, 1].map(|side| self.cars[side].compound_on(laps[side]?.lap?.number));
        let (first, second) = first.zip(second).filter(|(first, second)| first != second)?;
        let [driver, other] = self.names;
        Some(format!("Those laps were on different tyres: {driver} on {first}, {other} on {second}."))
    }

    fn race_tyres(&self) -> Option<String> {
        let differ =
            |lap: u32| matches!(self.cars.map(|car| car.compound_on(lap)), [Some(one), Some(other)] if one != other);
        let clean = clean_pairs(self.cars).count();
        let unlike = clean_pairs(self.cars).filter(|pair| differ(pair[0].number)).count();
        (unlike > 0).then(|| {
            format!("They were on different tyre compounds for {unlike} of the {clean} clean laps, and no gap is corrected for that.")
        })
    }
}

fn too_few(laps: usize, condition: &str) -> String {
    let count = match laps {
        0 => "no lap was".to_owned(),
        1 => "only 1 lap was".to_owned(),
        _ => format!("only {laps} laps were"),
    };
    format!("Too few clean laps to compare race pace: {count} clean {condition}, and it takes {FEWEST_CLEAN_LAPS}.")
}

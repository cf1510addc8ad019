//! What every ranking's answer has in common: who led, who came next, and where one driver stood.

use std::borrow::Cow;
use std::collections::BTreeMap;

use mcp_common::{Answer, Table, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::by_best::{BestLap, BestTime, IdealLap, SpeedFigures};
use super::by_consistency::Scatter;
use super::by_gaps::RunnerRow;
use super::by_pace::PaceFigures;
use super::by_places::{FirstLap, Led, PassCount};
use super::measures::{self, Ranked};
use super::notes;
use crate::analysis::sessions::{Field, ResolvedSession};
use crate::analysis::timing::{Car, Timing};

#[derive(Serialize, JsonSchema)]
pub(super) struct RankedField {
    session_key: u32,
    basis: String,
    ranking: Option<Rows>,
}

/// The session being ranked.
pub(super) struct TimingSheet<'a> {
    pub found: &'a ResolvedSession,
    pub timing: &'a Timing,
    /// Cut down to one phase of qualifying, if one was asked for.
    pub cars: BTreeMap<u32, Cow<'a, Car>>,
    /// The car that the question is about.
    pub asked: Option<u32>,
    field: &'a Field,
}

type Margin<'a, T> = &'a dyn Fn(&T, &T) -> String;

/// How one measure is put into words.
pub(super) struct Wording<'a, T> {
    /// Follows "had the": "fastest lap".
    pub superlative: &'a str,
    pub basis: &'a str,
    /// What a car with no rank lacks.
    pub lacking: &'a str,
    /// "1:15.650 (lap 33, hard)".
    pub value: &'a dyn Fn(&Ranked<T>) -> String,
    /// How far apart a better and a worse value are, as "0.072 s", where that says more than the two values.
    pub margin: Option<Margin<'a, T>>,
    /// Findings that follow the leaders.
    pub more: Vec<String>,
}

/// More drivers than this on one rank are counted rather than named.
const MOST_NAMED: usize = 6;

impl<'a> TimingSheet<'a> {
    pub(super) fn new(found: &'a ResolvedSession, field: &'a Field, timing: &'a Timing, asked: Option<u32>) -> Self {
        let cars = timing.cars().filter_map(|(number, car)| {
            let Some(phase) = found.phase else { return Some((number, Cow::Borrowed(car))) };
            let car = measures::in_phase(car, phase);
            (!car.laps.is_empty() || car.best_lap().is_some()).then_some((number, Cow::Owned(car)))
        });
        Self { found, timing, cars: cars.collect(), asked, field }
    }

    pub(super) fn name(&self, car: u32) -> String {
        self.field.surname(car)
    }

    pub(super) fn names(&self, cars: impl IntoIterator<Item = u32>) -> String {
        text::list(cars.into_iter().map(|car| self.name(car)))
    }

    pub(super) fn car(&self, number: u32) -> &Car {
        self.cars.get(&number).map_or_else(|| self.timing.car(number), Cow::as_ref)
    }

    pub(super) fn phase_name(&self, phase: Option<usize>) -> Option<String> {
        self.found.session.kind.phase_name(phase?)
    }

    /// The cars that have a value, lowest key first.
    pub(super) fn rank<'s, T, K: Ord>(
        &'s self,
        value: impl Fn(u32, &'s Car) -> Option<T>,
        key: impl Fn(&T) -> K,
    ) -> Vec<Ranked<T>> {
        measures::rank(self.cars.iter().filter_map(|(&number, car)| Some((number, value(number, car)?))), key)
    }

    /// "Q2 of the 2023 Singapore Grand Prix qualifying".
    fn session(&self) -> String {
        let phase = self.phase_name(self.found.phase).map(|phase| format!("{phase} of ")).unwrap_or_default();
        format!("{phase}the {}", self.found.title())
    }

    /// With only the session's own notes.
    pub(super) fn plain(&self, findings: Vec<String>, basis: &str, ranking: Option<Rows>) -> Answer<RankedField> {
        let data = RankedField { session_key: self.found.session.key, basis: basis.into(), ranking };
        Answer::told(findings, data).notes(self.found.notes.clone())
    }

    pub(super) fn no_ranking(&self, superlative: &str, basis: &str, why: &str) -> Answer<RankedField> {
        let summary = format!("There is no ranking for the {superlative} in {}: {why}.", self.session());
        self.plain(vec![summary], basis, None).notes(notes::missing_laps(self))
    }

    pub(super) fn answer<T>(&self, ranked: &[Ranked<T>], wording: Wording<T>, ranking: Rows) -> Answer<RankedField> {
        let Wording { superlative, lacking, .. } = wording;
        let Some(best) = ranked.first() else {
            let why = if self.timing.has_laps() {
                format!("OpenF1 shows every car with {lacking}")
            } else {
                "its laps are unavailable".into()
            };
            return self.no_ranking(superlative, wording.basis, &why);
        };
        let (session, missing) = (self.session(), notes::missing_laps(self));
        let mut leaders = self.leaders(ranked, &wording, &session).into_iter();
        let mut sentences = Vec::from_iter(leaders.next());
        sentences.extend(self.standing(ranked, best, &wording));
        sentences.extend(missing.as_ref().map(|_| "Some laps are missing from the data.".into()));
        let (early, late) = if self.asked.is_some() { (None, leaders.next()) } else { (leaders.next(), None) };
        sentences.extend(early.into_iter().chain(wording.more).chain(late));
        let unranked = self.cars.keys().copied().filter(|&car| ranked.iter().all(|each| each.car != car));
        let unranked = Some(self.names(unranked)).filter(|names| !names.is_empty());
        self.plain(sentences, wording.basis, Some(ranking))
            .notes(unranked.map(|names| format!("Not ranked, with {lacking}: {names}.")))
            .notes(missing)
            .notes(notes::disqualified(self, ranked.iter().map(|it| it.car)))
    }

    /// The first two ranks.
    fn leaders<T>(&self, ranked: &[Ranked<T>], wording: &Wording<T>, session: &str) -> Vec<String> {
        let mut groups = ranked.chunk_by(|one, next| one.rank == next.rank);
        let Some(best @ [first, ..]) = groups.next() else { return Vec::new() };
        let Wording { superlative, value, .. } = wording;
        let each = |group: &[Ranked<T>]| match group {
            [one, ..] if group.len() > MOST_NAMED => {
                format!("{} drivers, such as {} with {}", group.len(), self.name(one.car), value(one))
            }
            _ => text::list(group.iter().map(|one| format!("{} with {}", self.name(one.car), value(one)))),
        };
        let lead = match best {
            [_] => format!("{} had the {superlative} in {session}: {}", self.name(first.car), value(first)),
            _ => format!("Level for the {superlative} in {session} were {}", each(best)),
        };
        match (groups.next(), wording.margin) {
            (Some(next @ [second, ..]), Some(margin)) => {
                vec![format!("{lead}, {} ahead of {}.", margin(&first.value, &second.value), each(next))]
            }
            (Some(next), None) if best.len() + next.len() <= MOST_NAMED => {
                vec![format!("{lead}."), format!("Next: {}.", each(next))]
            }
            _ => vec![format!("{lead}.")],
        }
    }

    fn standing<T>(&self, ranked: &[Ranked<T>], best: &Ranked<T>, wording: &Wording<T>) -> Option<String> {
        let asked = self.asked?;
        let name = self.name(asked);
        let Some(own) = ranked.iter().find(|each| each.car == asked) else {
            return Some(format!("{name} is not ranked, with {}.", wording.lacking));
        };
        let joint = if ranked.iter().any(|each| each.rank == own.rank && each.car != asked) { "joint " } else { "" };
        let place = format!("{name} ranks {joint}{} of {}", ordinal(own.rank), ranked.len());
        if own.rank == 1 && joint.is_empty() {
            return None;
        }
        let value = (wording.value)(own);
        Some(match wording.margin.filter(|_| own.rank > 1) {
            Some(margin) => format!("{place} with {value}, {} off the best.", margin(&best.value, &own.value)),
            None => format!("{place} with {value}."),
        })
    }
}

fn ordinal(number: usize) -> String {
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}

// A ranking's table, whose columns depend on the measure.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Rows {
    BestLaps(Table<Row<BestLap>>),
    Sector(Table<Row<BestTime>>),
    IdealLaps(Table<Row<IdealLap>>),
    TopSpeeds(Table<Row<SpeedFigures>>),
    Pace(Table<Row<PaceFigures>>),
    Overtakes(Table<Row<PassCount>>),
    Starts(Table<Row<FirstLap>>),
    LapsLed(Table<Row<Led>>),
    Consistency(Table<Row<Scatter>>),
    Gaps(Table<RunnerRow>),
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Row<T> {
    rank: usize,
    driver: String,
    #[serde(flatten)]
    figures: T,
}

/// `figures` is given each entry and the best one.
pub(super) fn rows<T, F>(
    sheet: &TimingSheet,
    ranked: &[Ranked<T>],
    figures: impl Fn(&Ranked<T>, &T) -> F,
) -> Table<Row<F>> {
    let row =
        |it: &Ranked<T>| Row { rank: it.rank, driver: sheet.name(it.car), figures: figures(it, &ranked[0].value) };
    ranked.iter().map(row).collect()
}

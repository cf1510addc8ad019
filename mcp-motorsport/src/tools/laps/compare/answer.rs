//! The answer of `compare_drivers`.

use mcp_common::{Answer, Table, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::track_gap::{GapsRow, TrackGap};
use crate::analysis::sessions::{Driver, Field, ResolvedSession};
use crate::analysis::timing::demotions::demotions;
use crate::analysis::timing::gaps::{self, Gap};
use crate::analysis::timing::{Car, Part, Timed, Timing, caveats};
use crate::model::millis::Millis;
use crate::tools::sessions::Entrant;

#[derive(Serialize, JsonSchema)]
pub(super) struct Comparison {
    session_key: u32,
    driver: Entrant,
    other: Entrant,
    basis: Option<String>,
    gaps: Table<BasisRow>,
    best_laps_basis: Option<String>,
    best_laps: Table<BestRow>,
    best_sectors_basis: Option<String>,
    best_sectors: Table<BestRow>,
    gap_on_track_basis: Option<&'static str>,
    gap_on_track: Table<GapsRow>,
}

#[derive(Serialize, JsonSchema)]
struct GapRow {
    part: String,
    driver_s: Option<f64>,
    other_s: Option<f64>,
    gap_s: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
struct BasisRow {
    #[serde(flatten)]
    gap: GapRow,
    clean_laps: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct BestRow {
    #[serde(flatten)]
    gap: GapRow,
    driver_set_on: Option<String>,
    other_set_on: Option<String>,
}

impl From<Gap> for GapRow {
    fn from(Gap { part, times, gap, .. }: Gap) -> Self {
        let [driver_s, other_s] = times.map(|time| time.map(Millis::seconds));
        Self { part: part.key(), driver_s, other_s, gap_s: gap.map(Millis::seconds) }
    }
}

/// The driver and the other, in that order, in one session.
pub(super) struct Pair<'a> {
    pub found: &'a ResolvedSession,
    pub names: [&'a str; 2],
    pub cars: [&'a Car; 2],
    /// What the question was about.
    pub part: Part,
}

pub(super) fn answer(
    found: &ResolvedSession,
    field: &Field,
    timing: &Timing,
    drivers: [&Driver; 2],
    part: Part,
) -> Answer<Comparison> {
    let kind = found.session.kind;
    let cars = drivers.map(|driver| timing.car(driver.number));
    let pair = Pair { found, names: drivers.map(|driver| driver.surname.as_str()), cars, part };
    let (basis, gaps) = gaps::compare(timing, kind, cars, found.phase);
    let best_laps = gaps::on_best_laps(cars);

    let is_comparable = gaps.iter().any(|gap| gap.gap.is_some());
    let basis_rows = gaps.into_iter().filter(|gap| is_comparable && (gap.times != [None; 2] || gap.laps > Some(0)));
    let is_repeat = is_comparable && gaps == best_laps;
    let lap_rows = pair.best_rows(if is_repeat { &[] } else { &best_laps }, |car, _| car.best_lap());
    let sector_rows = pair.best_rows(&gaps::on_best_sectors(cars), Car::best);
    let scope = if kind.is_qualifying() { "the whole session, in whichever phase" } else { "the whole session" };
    let on_track =
        if kind.is_race() { TrackGap::new(timing, drivers.map(|driver| driver.number)) } else { TrackGap::default() };
    let data = Comparison {
        session_key: found.session.key,
        driver: drivers[0].into(),
        other: drivers[1].into(),
        basis: is_comparable
            .then(|| format!("{}. A gap is driver minus other: positive is slower.", pair.method(basis))),
        gaps: basis_rows.map(|gap| BasisRow { clean_laps: gap.laps, gap: gap.into() }).collect(),
        best_laps_basis: if is_repeat {
            Some("The laps in `gaps` are their best of the whole session, so they are not repeated.".into())
        } else {
            (!lap_rows.is_empty()).then(|| format!("Each driver's one best lap of {scope}, and that lap's sectors."))
        },
        best_laps: lap_rows,
        best_sectors_basis: (!sector_rows.is_empty())
            .then(|| format!("Each driver's best time for each sector, from any lap of {scope}.")),
        best_sectors: sector_rows,
        gap_on_track_basis: (!on_track.by_lap.is_empty())
            .then_some("At the end of each lap, to about 0.1 s, before time penalties. Positive: driver is behind."),
        gap_on_track: on_track.rows(),
    };
    let [last_gap, widest_gap] = on_track.findings(pair.names[0]);
    let mut findings = if is_comparable {
        pair.findings(basis, &gaps, &best_laps, last_gap)
    } else {
        [pair.why_not(basis)].into_iter().chain(last_gap).collect()
    };
    findings.extend(widest_gap);
    let caveats = [0, 1].map(|side| caveats(timing, cars[side], pair.names[side], kind.is_race()));
    let name = |car| field.surname(car);
    let demoted = if kind.is_race() { demotions(timing) } else { Vec::new() };
    let demoted = demoted.iter().filter(|it| drivers.iter().any(|driver| driver.number == it.car));
    Answer::told(findings, data)
        .notes(demoted.map(|it| format!("{}.", text::capitalised(&it.clause(name)))))
        .notes(found.notes.clone())
        .notes(pair.laps_used(basis))
        .notes(caveats.concat())
        .notes(on_track.notes())
}

impl Pair<'_> {
    /// Each row says where its two times were set, as "lap 13 (Q2)".
    fn best_rows(&self, gaps: &[Gap], best: fn(&Car, Part) -> Option<Timed<'_>>) -> Table<BestRow> {
        let set_on = |timed: Timed| {
            let phase = timed.phase.and_then(|phase| self.found.session.kind.phase_name(phase));
            match (timed.lap.map(|lap| format!("lap {}", lap.number)), phase) {
                (Some(lap), Some(phase)) => Some(format!("{lap} ({phase})")),
                (lap, phase) => lap.or(phase),
            }
        };
        let row = |&gap: &Gap| {
            let [driver_set_on, other_set_on] = self.cars.map(|car| set_on(best(car, gap.part)?));
            BestRow { gap: gap.into(), driver_set_on, other_set_on }
        };
        gaps.iter().filter(|gap| gap.times != [None; 2]).map(row).collect()
    }
}

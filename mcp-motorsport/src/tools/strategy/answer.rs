//! The answer of `get_tyre_strategy`.

use mcp_common::number::decimals;
use mcp_common::{Answer, Table};
use schemars::JsonSchema;
use serde::Serialize;

use super::analysis::{Analysis, Around, Compound};
use super::plan::{Plan, Run};
use super::safety_cars::{Interruption, Move, Pitted};
use super::stop_cost::Cost;
use super::undercuts::Undercut;
use super::{notes, summary};
use crate::analysis::sessions::{Driver, Field, ResolvedSession};
use crate::analysis::timing::neutralisations::Neutralised;
use crate::analysis::timing::visits::Visit;
use crate::model::millis::Millis;
use crate::tools::sessions::Entrant;

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct TyreStrategy {
    session_key: u32,
    driver: Option<Entrant>,
    pub(super) stints: Table<StintRow>,
    stops: Table<StopRow>,
    /// Always over the whole field.
    compounds: Table<CompoundRow>,
    undercuts: Table<UndercutRow>,
    /// Always over the whole field.
    stop_cost: Table<CostRow>,
    safety_cars: Table<InterruptionRow>,
    safety_car_places: Table<MoveRow>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct StintRow {
    driver: String,
    compound: Option<String>,
    first_lap: u32,
    last_lap: u32,
    tyre_age_laps: Option<u32>,
    clean_laps: Option<usize>,
    pace_s: Option<f64>,
    degradation_s_per_lap: Option<f64>,
    best_lap_s: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
struct StopRow {
    driver: String,
    lap: u32,
    lane_s: Option<f64>,
    stationary_s: Option<f64>,
    under: Option<&'static str>,
    position_before: Option<usize>,
    position_after: Option<usize>,
    gap_to_leader_before_s: Option<f64>,
    gap_to_leader_after_s: Option<f64>,
    loss_s: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
struct CostRow {
    under: &'static str,
    loss_s: Option<f64>,
    stops_measured: usize,
    lane_s: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
struct InterruptionRow {
    kind: String,
    first_lap: u32,
    last_lap: u32,
    /// The laps at whose ends the places are taken.
    before_lap: Option<u32>,
    after_lap: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
struct MoveRow {
    /// Of the safety car.
    first_lap: u32,
    driver: String,
    position_before: usize,
    position_after: usize,
    places_gained: isize,
    pitted: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct CompoundRow {
    compound: String,
    stints: usize,
    longest_laps: u32,
    pace_s: Option<f64>,
    degradation_s_per_lap: Option<f64>,
    stints_measured: usize,
}

#[derive(Serialize, JsonSchema)]
struct UndercutRow {
    driver: String,
    lap: u32,
    rival: String,
    rival_lap: u32,
    gap_before_s: f64,
    gap_after_s: f64,
    gained_s: f64,
    of_which_in_lane_s: Option<f64>,
    passed: bool,
    places_won: i32,
}

/// The analysis, narrowed to the drivers asked about, if any.
pub(super) struct View<'a> {
    pub found: &'a ResolvedSession,
    pub field: &'a Field,
    pub analysis: &'a Analysis,
    pub drivers: &'a [Driver],
}

impl View<'_> {
    fn shows(&self, car: u32) -> bool {
        self.drivers.is_empty() || self.drivers.iter().any(|driver| driver.number == car)
    }

    /// The driver, when just one was asked about.
    pub(super) fn driver(&self) -> Option<&Driver> {
        self.drivers.first().filter(|_| self.drivers.len() == 1)
    }

    pub(super) fn plans(&self) -> impl Iterator<Item = &Plan> {
        self.analysis.plans.iter().filter(|plan| self.shows(plan.car))
    }

    pub(super) fn stops(&self) -> impl Iterator<Item = (u32, &Visit)> {
        self.analysis.stops().filter(|&(car, _)| self.shows(car))
    }

    pub(super) fn visits(&self) -> impl Iterator<Item = (u32, &Visit)> {
        self.plans().flat_map(|plan| plan.visits.iter().map(|visit| (plan.car, visit)))
    }

    pub(super) fn undercuts(&self) -> impl Iterator<Item = &Undercut> {
        self.analysis.undercuts.iter().filter(|undercut| self.shows(undercut.car) || self.shows(undercut.rival))
    }

    /// The drivers asked about, or else every car whose place changed.
    pub(super) fn moves<'m>(&self, interruption: &'m Interruption) -> Vec<&'m Move> {
        let is_shown = |moved: &&Move| if self.drivers.is_empty() { moved.gained != 0 } else { self.shows(moved.car) };
        interruption.moves.iter().flatten().filter(is_shown).collect()
    }

    pub(super) fn name(&self, car: u32) -> String {
        self.field.surname(car)
    }

    pub(super) fn around(&self, car: u32, stop: &Visit) -> Around {
        self.analysis.places.get(&(car, stop.lap)).copied().unwrap_or_default()
    }

    fn stint_row(&self, car: u32, Run { stint, pace }: &Run) -> StintRow {
        StintRow {
            driver: self.name(car),
            compound: stint.compound.clone(),
            first_lap: *stint.laps.start(),
            last_lap: *stint.laps.end(),
            tyre_age_laps: stint.age_at_start,
            clean_laps: pace.median.map(|_| pace.laps.len()),
            pace_s: pace.median.map(Millis::seconds),
            degradation_s_per_lap: pace.degradation.ok().map(|slope| decimals(slope, 3)),
            best_lap_s: pace.best.map(Millis::seconds),
        }
    }

    fn stop_row(&self, car: u32, stop: &Visit) -> StopRow {
        let around = self.around(car, stop);
        let [position_before, position_after] = around.map(|place| Some(place?.position));
        let [gap_to_leader_before_s, gap_to_leader_after_s] = around.map(|place| place?.gap.map(tenths));
        StopRow {
            driver: self.name(car),
            lap: stop.lap,
            lane_s: stop.lane.map(Millis::seconds),
            stationary_s: stop.stationary.map(Millis::seconds),
            under: stop.under.map(Neutralised::name),
            position_before,
            position_after,
            gap_to_leader_before_s,
            gap_to_leader_after_s,
            loss_s: self.analysis.costs.each.get(&(car, stop.lap)).copied().map(tenths),
        }
    }

    fn move_rows(&self, interruption: &Interruption) -> Vec<MoveRow> {
        let row = |moved: &Move| MoveRow {
            first_lap: *interruption.laps.start(),
            driver: self.name(moved.car),
            position_before: moved.before,
            position_after: moved.after,
            places_gained: moved.gained,
            pitted: moved.pitted.map(Pitted::name),
        };
        self.moves(interruption).into_iter().map(row).collect()
    }

    fn undercut_row(&self, undercut: &Undercut) -> UndercutRow {
        UndercutRow {
            driver: self.name(undercut.car),
            lap: undercut.lap,
            rival: self.name(undercut.rival),
            rival_lap: undercut.rival_lap,
            gap_before_s: tenths(undercut.gap_before),
            gap_after_s: tenths(undercut.gap_after),
            gained_s: gained(undercut),
            of_which_in_lane_s: undercut.gained_in_lane.map(tenths),
            passed: undercut.passed(),
            places_won: undercut.places_won,
        }
    }
}

/// Gaps on track are known no better.
pub(super) fn tenths(gap: Millis) -> f64 {
    decimals(gap.seconds(), 1)
}

/// From the gaps as shown, so that a row adds up.
pub(super) fn gained(undercut: &Undercut) -> f64 {
    decimals(tenths(undercut.gap_before) - tenths(undercut.gap_after), 1)
}

fn compound_row(compound: &Compound) -> CompoundRow {
    CompoundRow {
        compound: compound.name.into(),
        stints: compound.stints,
        longest_laps: compound.longest,
        pace_s: compound.pace.map(Millis::seconds),
        degradation_s_per_lap: compound.degradation.map(|slope| decimals(slope, 3)),
        stints_measured: compound.stints_with_degradation,
    }
}

fn cost_row(cost: &Cost) -> CostRow {
    CostRow {
        under: cost.under.map_or("green flag", Neutralised::name),
        loss_s: cost.loss.map(tenths),
        stops_measured: cost.measured,
        lane_s: cost.lane.map(tenths),
    }
}

fn interruption_row(it: &Interruption) -> InterruptionRow {
    InterruptionRow {
        kind: it.name(),
        first_lap: *it.laps.start(),
        last_lap: *it.laps.end(),
        before_lap: it.moves.as_ref().map(|_| *it.compared.start()),
        after_lap: it.moves.as_ref().map(|_| *it.compared.end()),
    }
}

/// Later pages hold only more stints.
pub(super) fn answer(view: &View, is_first_page: bool) -> Answer<TyreStrategy> {
    let mut data = TyreStrategy {
        session_key: view.found.session.key,
        driver: view.driver().map(Entrant::from),
        stints: view.plans().flat_map(|plan| plan.runs.iter().map(|run| view.stint_row(plan.car, run))).collect(),
        ..TyreStrategy::default()
    };
    if !is_first_page {
        return Answer::new(format!("More stints of the {}.", view.found.title()), data);
    }
    data.stops = view.stops().map(|(car, stop)| view.stop_row(car, stop)).collect();
    data.compounds = view.analysis.compounds().iter().map(compound_row).collect();
    data.undercuts = view.undercuts().map(|undercut| view.undercut_row(undercut)).collect();
    data.stop_cost = view.analysis.costs.usual.iter().map(cost_row).collect();
    data.safety_cars = view.analysis.interruptions.iter().map(interruption_row).collect();
    data.safety_car_places = view.analysis.interruptions.iter().flat_map(|it| view.move_rows(it)).collect();
    Answer::told(summary::findings(view), data).notes(view.found.notes.clone()).notes(notes::notes(view))
}

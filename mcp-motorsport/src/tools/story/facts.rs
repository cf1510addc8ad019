//! Everything that a story is told from.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::event::{Event, What, Within};
use crate::analysis::sessions::{Field, Grid};
use crate::analysis::timing::Timing;
use crate::analysis::timing::clock::Clock;
use crate::analysis::timing::demotions::Demotion;
use crate::model::session_kind::SessionKind;
use crate::sources::openf1::{ControlRow, ResultRow, WeatherRow};

/// More than any race has, so that a false lap number cannot make a loop long.
pub(super) const MOST_LAPS: u32 = 200;

/// A table that could not be fetched is empty.
pub(super) struct Facts {
    pub kind: SessionKind,
    pub field: Field,
    pub timing: Timing,
    pub clock: Clock,
    /// In order of time.
    pub control: Vec<ControlRow>,
    pub demotions: Vec<Demotion>,
    pub grid: Grid,
    /// Each car's position at the end of each lap of a race.
    pub positions: BTreeMap<u32, BTreeMap<u32, u32>>,
    /// In order of time.
    pub weather: Vec<WeatherRow>,
}

impl Facts {
    pub(super) fn name(&self, car: u32) -> String {
        self.field.surname(car)
    }

    /// In order of position, the unclassified last.
    pub(super) fn results(&self) -> &[ResultRow] {
        self.timing.results()
    }

    /// Whether race control's messages reach the end of the session, so that what they lack did not happen.
    pub(super) fn has_every_message(&self) -> bool {
        self.clock.is_after_the_flag(Timestamp::MAX)
    }

    /// Follows "No safety car" and the like, once the summary has said that the messages stop early.
    pub(super) fn as_far_as_known(&self) -> &'static str {
        if self.has_every_message() { "" } else { ", as far as the messages go" }
    }

    /// The laps of a race at whose end the order is unknown.
    pub(super) fn unplaced_laps(&self) -> Vec<u32> {
        let leaders = self.leaders();
        let last = self.distance().max(leaders.keys().next_back().copied()).unwrap_or_default();
        (1..=last.min(MOST_LAPS)).filter(|lap| !leaders.contains_key(lap)).collect()
    }

    /// The cars that were entered or on the grid, but have no row in a result that has others.
    pub(super) fn absent(&self) -> BTreeSet<u32> {
        let entered = self.field.numbers().chain(self.grid.keys().copied());
        entered.filter(|&car| self.result(car).is_none() && !self.results().is_empty()).collect()
    }

    pub(super) fn result(&self, car: u32) -> Option<&ResultRow> {
        self.results().iter().find(|row| row.driver_number == car)
    }

    pub(super) fn classified(&self, position: u32) -> Option<&ResultRow> {
        self.results().iter().find(|row| row.position == Some(position) && row.dsq != Some(true))
    }

    pub(super) fn on_pole(&self) -> Option<u32> {
        self.grid.iter().min_by_key(|(_, place)| **place).filter(|(_, place)| **place == 1).map(|(car, _)| *car)
    }

    pub(super) fn position(&self, car: u32, lap: u32) -> Option<u32> {
        self.positions.get(&car)?.get(&lap).copied()
    }

    /// Who led at the end of each lap on record.
    pub(super) fn leaders(&self) -> BTreeMap<u32, u32> {
        if self.kind.is_race() { self.timing.order().leaders() } else { BTreeMap::new() }
    }

    /// The length of the race, as run.
    pub(super) fn distance(&self) -> Option<u32> {
        self.results().iter().filter_map(|row| row.number_of_laps).max()
    }

    /// Race control's messages with their times.
    pub(super) fn messages(&self) -> impl Iterator<Item = (Timestamp, &str, &ControlRow)> {
        self.control.iter().filter_map(|row| Some((row.date?, row.message.as_deref()?.trim(), row)))
    }

    /// An event that is known by its time. `lap` is race control's, where it gave one.
    pub(super) fn event(&self, what: What, at: Timestamp, lap: Option<u32>, text: impl Into<String>) -> Event {
        if !self.kind.is_race() {
            return Event { phase: self.clock.phase_at(at), ..Event::on_lap(what, None, Within::At(at), text) };
        }
        let within = if self.clock.is_after_the_flag(at) { Within::AfterTheFlag } else { Within::At(at) };
        Event::on_lap(what, lap.or_else(|| self.clock.lap_at(at)), within, text)
    }
}

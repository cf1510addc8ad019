//! The answer of `get_records`, and the sheet on which each kind of record fills in its part.

use mcp_common::{Answer, Error, Result, Table, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::overview::{AgeRow, ComebackRow, CountRow};
use super::streaks::Streak;
use super::totals::Holder;
use crate::model::records::{Cause, Charge, CloseFinish, DriverCount, Held, QuickStop, RaceCount};
use crate::model::scope::Scope;
use crate::sources::f1db::Database;

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Records {
    pub races: Option<usize>,
    pub different_winners: Option<usize>,
    pub different_pole_sitters: Option<usize>,
    pub won_from_pole: Option<usize>,
    pub won_from_pole_percent: Option<f64>,
    pub driver_wins: Table<CountRow>,
    pub constructor_wins: Table<CountRow>,
    pub driver_poles: Table<CountRow>,
    pub constructor_poles: Table<CountRow>,
    pub wins_from_furthest_back: Table<ComebackRow>,
    pub youngest_winners: Table<AgeRow>,
    pub oldest_winners: Table<AgeRow>,
    pub driver_streaks: Table<Streak>,
    pub constructor_streaks: Table<Streak>,
    pub closest_finishes: Table<CloseFinish>,
    pub most_gained_in_a_race: Table<Charge>,
    pub quickest_stops: Table<QuickStop>,
    pub most_stops_by_a_driver: Table<DriverCount>,
    /// The totals of `by`.
    pub drivers: Table<Holder>,
    pub constructors: Table<Holder>,
    pub causes: Table<Cause>,
    pub races_with_most: Table<RaceCount>,
}

pub(super) const INDY_500: &str = "Indianapolis 500";
/// More holders of one record than this are counted, not named.
const MOST_NAMED: usize = 4;

pub(super) struct Sheet<'a> {
    pub database: &'a Database,
    pub scope: Scope,
    /// Not empty.
    pub held: Vec<Held>,
    pub limit: Option<u32>,
    pub records: Records,
    pub sentences: Vec<String>,
    pub notes: Vec<String>,
}

impl<'a> Sheet<'a> {
    pub(super) fn new(database: &'a Database, scope: Scope, limit: Option<u32>, notes: Vec<String>) -> Result<Self> {
        let held = database.held(&scope)?;
        if held.is_empty() {
            let (place, latest) = (scope.place(), database.latest.title());
            return Err(Error::caller(format!(
                "No race{place} is on record in those years. Widen them. Results go up to the {latest}."
            )));
        }
        let records = Records { races: Some(held.len()), ..Records::default() };
        Ok(Self { database, scope, held, limit, records, sentences: Vec::new(), notes })
    }

    /// "76 races at Monza, from 1950 to the 2025 Italian Grand Prix".
    pub(super) fn span(&self) -> String {
        let (first, last) = (&self.held[0], &self.held[self.held.len() - 1]);
        let races = format!("{}{}", text::count(self.held.len(), "race"), self.scope.place());
        if first.year == last.year {
            format!("{races} in {}, up to the {}", last.year, last.name)
        } else {
            format!("{races}, from {} to the {}", first.year, last.title())
        }
    }

    /// The first rows of a list that is in order of `value`. A note tells if the cut falls within a tie.
    pub(super) fn top<R, V: PartialEq>(&mut self, mut rows: Vec<R>, most: u32, value: impl Fn(&R) -> V) -> Table<R> {
        let most = most as usize;
        if rows.get(most).is_some_and(|out| value(out) == value(&rows[most - 1])) {
            self.notes.push("A list ends within a tie; raise `limit` for the rest.".to_owned());
        }
        rows.truncate(most);
        rows.into()
    }

    pub(super) fn into_answer(mut self) -> Answer<Records> {
        if self.records.different_winners.is_none() {
            // What was counted qualifies the record itself, so it stays in the summary.
            self.sentences.insert(self.sentences.len().min(2), format!("Counted: {}.", self.span()));
        }
        let has_indy = self.held.iter().any(|race| race.name == INDY_500);
        let indy = has_indy.then(|| "The Indianapolis 500 was a round from 1950 to 1960, and is counted.".to_owned());
        Answer::told(self.sentences, self.records).notes(self.notes).notes(indy)
    }
}

/// Those at the head of a list that is in order of `value`, all level.
pub(super) fn leaders<R, V: PartialEq>(rows: &[R], value: impl Fn(&R) -> V) -> &[R] {
    rows.chunk_by(|one, next| value(one) == value(next)).next().unwrap_or_default()
}

pub(super) fn tied(names: impl ExactSizeIterator<Item = String>) -> String {
    if names.len() > MOST_NAMED { format!("a tie of {}", names.len()) } else { text::list(names) }
}

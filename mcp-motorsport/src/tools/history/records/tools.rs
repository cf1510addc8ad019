//! `get_records`.

use mcp_common::{Error, Json, Result, Tool, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{Records, Sheet};
use super::totals::{self, Measure};
use super::{feats, overview, streaks};
use crate::model::scope::Scope;
use crate::model::standings::Championship;
use crate::model::tally::Feat;
use crate::sources::f1db::Database;
use crate::tools::history::HistoryTools;
use crate::tools::history::resolve::{self, Entrants};

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum By {
    Wins,
    Poles,
    Podiums,
    Starts,
    FastestLaps,
    Points,
    Titles,
    WinStreak,
    PoleStreak,
    PodiumStreak,
    PointsStreak,
    ClosestFinish,
    Retirements,
    PlacesGained,
    PitStops,
}

#[derive(Deserialize, JsonSchema)]
struct GetRecords {
    /// Default: wins and poles, different winners, how often pole wins, wins from furthest back, youngest and oldest winners.
    by: Option<By>,
    /// Name or city. Default: all.
    circuit: Option<String>,
    /// Such as British, wherever it was held.
    grand_prix: Option<String>,
    /// Only this team's cars.
    constructor: Option<String>,
    /// First season counted.
    #[schemars(range(min = 1950, max = 2100))]
    year_from: Option<u16>,
    /// Last season counted.
    #[schemars(range(min = 1950, max = 2100))]
    year_to: Option<u16>,
    /// Rows in each list. Default: 10 with by, else 5, or for one season every winner and pole-sitter.
    #[schemars(range(min = 1, max = 30))]
    limit: Option<u32>,
}

impl HistoryTools {
    pub(crate) fn records() -> Vec<Tool<Self>> {
        tools![get_records]
    }

    /// F1 records of drivers and constructors since 1950, over any years, circuit or Grand Prix. retirements has causes;
    /// places_gained and pit_stops have single-race records. Example: by=podiums grand_prix=British year_from=2000.
    #[tool]
    async fn get_records(&self, Parameters(args): Parameters<GetRecords>) -> Result<Json<Records>> {
        let all_time = Scope::all_time().years;
        let years = args.year_from.unwrap_or(*all_time.start())..=args.year_to.unwrap_or(*all_time.end());
        if years.is_empty() {
            return Err(Error::caller("`year_from` is after `year_to`. Swap them."));
        }
        self.history.ask(*years.end(), move |database| records(database, Scope::of_years(years), &args)).await
    }
}

fn records(database: &Database, mut scope: Scope, args: &GetRecords) -> Result<Json<Records>> {
    let mut notes = Vec::new();
    if let Some(team) = &args.constructor {
        let teams = Entrants::new(database, Championship::Constructors, None)?;
        scope.team = Some(teams.one(team, &mut notes)?.name.clone());
    }
    let scope = resolve::venue(database, scope, [args.circuit.as_deref(), args.grand_prix.as_deref()], &mut notes)?;
    let mut sheet = Sheet::new(database, scope, args.limit, notes)?;
    let Some(by) = args.by else { return overview::fill(&mut sheet).map(|()| sheet.into_answer()) };
    match by {
        By::Wins => totals::fill(&mut sheet, Measure::Wins),
        By::Poles => totals::fill(&mut sheet, Measure::Poles),
        By::Podiums => totals::fill(&mut sheet, Measure::Podiums),
        By::Starts => totals::fill(&mut sheet, Measure::Starts),
        By::FastestLaps => totals::fill(&mut sheet, Measure::FastestLaps),
        By::Points => totals::fill(&mut sheet, Measure::Points),
        By::Titles => totals::fill(&mut sheet, Measure::Titles),
        By::WinStreak => streaks::fill(&mut sheet, Feat::Finish(1), "wins"),
        By::PoleStreak => streaks::fill(&mut sheet, Feat::Pole, "poles"),
        By::PodiumStreak => streaks::fill(&mut sheet, Feat::Finish(3), "podiums"),
        By::PointsStreak => streaks::fill(&mut sheet, Feat::Points, "races with points"),
        By::ClosestFinish => feats::closest_finishes(&mut sheet),
        By::Retirements => feats::retirements(&mut sheet),
        By::PlacesGained => feats::places_gained(&mut sheet),
        By::PitStops => feats::pit_stops(&mut sheet),
    }?;
    Ok(sheet.into_answer())
}

//! `query_history`.

use std::time::Duration;

use mcp_common::{Json, Paging, Result, Tool, call, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{self, Selected};
use super::spelling;
use crate::sources::f1db::{Database, LONGEST_QUERY};
use crate::tools::history::HistoryTools;

/// SQLite stops between two steps, and one step can be slow.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Deserialize, JsonSchema)]
struct QueryHistory {
    /// One SQLite SELECT. WITH and window functions work.
    #[schemars(length(max = 10_000))]
    sql: String,
    #[serde(flatten)]
    paging: Paging,
}

impl HistoryTools {
    pub(crate) fn queries() -> Vec<Tool<Self>> {
        tools![query_history]
    }

    /// Any other F1 history question since 1950, in SQL. Tables, where R = year, round, race_no (1, 2, ... since 1950),
    /// date, grand_prix, circuit and T = starts, wins, podiums, poles, fastest_laps, retirements, points:
    /// races(R, country, laps, distance_km);
    /// results and sprints(R, driver, constructor, engine, tyres, age, grid, position, status, cause, started, points, laps, time_s,
    /// gap_s, pole, fastest_lap, best_lap_s, places_gained, pit_stops, shared_drive, grand_slam, driver_of_the_day);
    /// qualifying(R, driver, constructor, position, time_s, q1_s, q2_s, q3_s);
    /// pit_stops(R, driver, constructor, lap, pit_lane_s) from 1994;
    /// standings(year, round, driver, position, points, clinched) after each round;
    /// driver_seasons(year, driver, constructor, position, champion, T);
    /// drivers(driver, nationality, country, gender, born, died, first_year, last_year, titles, T);
    /// likewise constructor_standings, constructor_seasons, constructors. Qualify columns in joins.
    /// Names: 'Ayrton Senna', 'McLaren', 'Monaco Grand Prix', 'Monza', 'Italy', 'Italian'. Flags are 0/1. position is NULL
    /// unless classified. gap_s is to the winner. status: 'finished', 'retired', etc. Non-starters have
    /// rows: filter on started or starts>0. Shared drives (to 1964) give a car or driver two rows: count(DISTINCT race_no).
    /// Examples: SELECT driver, starts FROM drivers WHERE podiums=0 ORDER BY 2 DESC LIMIT 5;
    /// SELECT driver, age, year, grand_prix FROM results WHERE position<=3 ORDER BY age LIMIT 5
    #[tool]
    async fn query_history(&self, Parameters(args): Parameters<QueryHistory>) -> Result<Json<Selected>> {
        let QueryHistory { sql, paging } = args;
        let (database, skipped) = (self.history.database(u16::MAX).await?, paging.offset());
        let work = call::blocking(move || {
            let mut notes = Vec::new();
            let found = database.select(&spelling::respelt(&database, &sql, &mut notes)?, skipped)?;
            Ok(answer::answer(found, &database.latest.title()).notes(notes))
        });
        let answer: Result<Json<Selected>> =
            tokio::time::timeout(LONGEST_QUERY + GRACE, work).await.map_err(|_| Database::too_slow())??;
        answer?.paged(&paging, |selected| &mut selected.result.rows)
    }
}

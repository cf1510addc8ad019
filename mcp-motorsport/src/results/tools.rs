//! `get_schedule` and `get_results`.

use std::time::Duration;

use mcp_common::{Error, Json, Resource, Result, Toolset, call};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::answer::{Results, answer};
use super::entries_of;
use super::load::Loader;
use crate::jolpica::{self, Jolpica};
use crate::openf1::OpenF1;
use crate::prompts::{self, completion};
use crate::schedule::{self, Schedule};
use crate::sessions::{self, SessionArgs};

pub(crate) fn toolset(openf1: OpenF1, jolpica: Jolpica) -> Toolset {
    let tools = Tools { openf1, jolpica: jolpica.clone() };
    Toolset::new("results", tools, Tools::tool_router())
        .with_prompt(prompts::race_debrief(&jolpica))
        .with_resource(race_result(&jolpica))
        .with_check(jolpica::NAME, jolpica, Jolpica::check)
}

fn race_result(jolpica: &Jolpica) -> Resource {
    let description = "The classification of a Grand Prix, from 1950. The round is a number or a name.";
    Resource::new("f1://{year}/{round}/results", "race_results", description, "get_results")
        .arguments(|variables| json!({"year": variables.get("year"), "grand_prix": variables.get("round")}))
        .completing("year", completion::years())
        .completing("round", completion::rounds(jolpica))
        // The stewards can change a result for hours after the flag.
        .fresh_for(Duration::from_mins(10))
}

struct Tools {
    openf1: OpenF1,
    jolpica: Jolpica,
}

#[derive(Deserialize, JsonSchema)]
struct ScheduleArgs {
    /// Season. Default: this year.
    #[schemars(range(min = 1950, max = 2100))]
    year: Option<u16>,
    /// IANA name, such as Europe/Madrid. Default: UTC.
    timezone: Option<String>,
    /// One weekend, by name or round, with all its sessions. Default: every round, and the next one's sessions.
    grand_prix: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct ResultsArgs {
    /// A driver, car number or team for the summary to be about.
    driver: Option<String>,
    #[serde(flatten)]
    session: SessionArgs,
}

#[tool_router]
impl Tools {
    /// An F1 season's calendar, from 1950: rounds, circuits, sprint weekends, session times, cancelled events, and what is
    /// next. Example: year=2026 timezone=America/New_York.
    #[tool]
    async fn get_schedule(&self, Parameters(args): Parameters<ScheduleArgs>) -> Result<Json<Schedule>> {
        let zone = schedule::time_zone(args.timezone.as_deref())?;
        let named = args.grand_prix.as_deref().filter(|name| !name.trim().eq_ignore_ascii_case("next"));
        let (year, event) = sessions::read_event(named, args.year)?;
        let season = schedule::load(&self.openf1, &self.jolpica, year, &event).await?;
        Ok(schedule::answer(&season, &zone, call::now()))
    }

    /// Who won, took pole or finished where in an F1 session. Races and sprints from 1950 with grid, gap, status, points and
    /// fastest lap; qualifying with Q1 to Q3 and deleted laps; practice from 2023. Example: year=2024 grand_prix=Australia
    /// driver=verstappen.
    #[tool]
    async fn get_results(&self, Parameters(args): Parameters<ResultsArgs>) -> Result<Json<Results>> {
        let asked = args.session.asked()?;
        let mut loader = Loader { openf1: &self.openf1, jolpica: &self.jolpica, notes: Vec::new() };
        let result = loader.classification(&args.session, &asked).await?;
        let drivers = args.driver.map(|name| entries_of(&result.entries, &name, &result.title(), &mut loader.notes));
        let drivers = drivers.transpose().map_err(|error| match (error, result.absence()) {
            (Error::Caller(problem), Some(absence)) => Error::caller(format!("{problem} {absence}")),
            (error, _) => error,
        })?;
        Ok(answer(&result, &drivers.unwrap_or_default(), asked.phase, loader.notes))
    }
}

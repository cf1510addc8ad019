//! `get_results`.

use mcp_common::{Error, Json, Result, Tool, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{Results, answer};
use super::load::Loader;
use crate::analysis::classification::entries_of;
use crate::tools::results::ResultTools;
use crate::tools::sessions::SessionArgs;

#[derive(Deserialize, JsonSchema)]
struct GetResults {
    /// A driver, car number or team for the summary to be about.
    driver: Option<String>,
    #[serde(flatten)]
    session: SessionArgs,
}

impl ResultTools {
    pub(crate) fn classification() -> Vec<Tool<Self>> {
        tools![get_results]
    }

    /// Who won, took pole or finished where in an F1 session. Races and sprints from 1950 with grid, gap, status, points and
    /// fastest lap; qualifying times from 1950, with Q1 to Q3 and deleted laps; practice from 2023. Example: year=2024 grand_prix=Australia
    /// driver=verstappen.
    #[tool]
    async fn get_results(&self, Parameters(args): Parameters<GetResults>) -> Result<Json<Results>> {
        let asked = args.session.asked()?;
        let mut loader = Loader { openf1: &self.openf1, history: &self.history, notes: Vec::new() };
        let result = loader.classification(&args.session, &asked).await?;
        let drivers = args.driver.map(|name| entries_of(&result.entries, &name, &result.title(), &mut loader.notes));
        let drivers = drivers.transpose().map_err(|error| match (error, result.absence()) {
            (Error::Caller(problem), Some(absence)) => Error::caller(format!("{problem} {absence}")),
            (error, _) => error,
        })?;
        Ok(answer(&result, &drivers.unwrap_or_default(), asked.phase, loader.notes))
    }
}

//! `get_schedule`.

use mcp_common::{Error, Json, Result, Tool, call, tools, zone};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{Schedule, answer};
use super::load::load;
use crate::model::grand_prix;
use crate::tools::results::ResultTools;

#[derive(Deserialize, JsonSchema)]
struct GetSchedule {
    /// Season. Default: this year.
    #[schemars(range(min = 1950, max = 2100))]
    year: Option<u16>,
    /// IANA name, such as Europe/Madrid. Default: UTC.
    timezone: Option<String>,
    /// One weekend, by name or round, with all its sessions. Default: every round, and the next one's sessions.
    grand_prix: Option<String>,
}

impl ResultTools {
    pub(crate) fn schedule() -> Vec<Tool<Self>> {
        tools![get_schedule]
    }

    /// An F1 season's calendar, from 1950: rounds, circuits, sprint weekends, session times, cancelled events, and what is
    /// next. Example: year=2026 timezone=America/New_York.
    #[tool]
    async fn get_schedule(&self, Parameters(args): Parameters<GetSchedule>) -> Result<Json<Schedule>> {
        let zone = zone::named(args.timezone.as_deref().unwrap_or("UTC"));
        let zone = zone.map_err(|problem| Error::caller(format!("`timezone` {problem}")))?;
        let named = args.grand_prix.as_deref().filter(|name| !name.trim().eq_ignore_ascii_case("next"));
        let (year, event) = grand_prix::read_event(named, args.year)?;
        let season = load(&self.openf1, &self.history, year, &event).await?;
        Ok(answer(&season, &zone, call::now()))
    }
}

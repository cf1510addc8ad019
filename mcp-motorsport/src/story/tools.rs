//! `get_race_story`.

use mcp_common::{Json, Result, Toolset};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};

use super::answer::{self, Story};
use super::{chart, load};
use crate::openf1::OpenF1;
use crate::sessions::FieldArgs;

pub(crate) fn toolset(openf1: OpenF1) -> Toolset {
    Toolset::new("story", Tools { openf1 }, Tools::tool_router())
}

struct Tools {
    openf1: OpenF1,
}

#[tool_router]
impl Tools {
    /// What happened in an F1 race, in order: start, lead changes, safety cars, red flags, rain, penalties, deleted laps,
    /// retirements, biggest movers, finish. With driver, their race and team radio links. For qualifying and practice: who was
    /// fastest, flags, deleted laps, weather. Example: year=2024 grand_prix=Australia.
    #[tool]
    async fn get_race_story(&self, Parameters(args): Parameters<FieldArgs>) -> Result<Json<Story>> {
        let (mut found, field, driver) = args.resolve(&self.openf1).await?;
        let facts = load::facts(&self.openf1, &mut found, field, driver.is_some()).await?;
        let radio = if driver.is_some() { load::radio(&self.openf1, &mut found).await } else { Vec::new() };
        let chart = args.chart.is_wanted().then(|| chart::positions(&found, &facts, driver.as_ref())).transpose();
        let chart = chart.unwrap_or_else(|why_not| {
            found.notes.push(format!("No chart: {why_not}"));
            None
        });
        answer::answer(&found, &facts, driver.as_ref(), &radio, chart, &args.paging).await
    }
}

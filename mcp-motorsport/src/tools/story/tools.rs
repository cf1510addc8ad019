//! `get_race_story`.

use mcp_common::{Error, Json, Paging, Result, Tool, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{self, Story};
use super::{StoryTools, chart, load};
use crate::analysis::chart::shading::Shading;
use crate::analysis::sessions;
use crate::tools::sessions::{ChartArg, SessionArgs};

#[derive(Deserialize, JsonSchema)]
struct GetRaceStory {
    /// Name, three-letter code or car number. Default: the whole field.
    driver: Option<String>,
    #[serde(flatten)]
    session: SessionArgs,
    #[serde(flatten)]
    chart: ChartArg,
    #[serde(flatten)]
    paging: Paging,
    /// With driver: adds links to their team radio.
    radio: Option<bool>,
}

impl StoryTools {
    pub(super) fn tools() -> Vec<Tool<Self>> {
        tools![get_race_story]
    }

    /// What happened in an F1 race, in order: start, lead changes, safety cars, red flags, rain, penalties, deleted laps,
    /// retirements, biggest movers, finish. With driver, their race. For qualifying and practice: who was
    /// fastest, flags, deleted laps, weather. Example: year=2024 grand_prix=Australia.
    #[tool]
    async fn get_race_story(&self, Parameters(args): Parameters<GetRaceStory>) -> Result<Json<Story>> {
        let with_radio = args.radio.unwrap_or_default();
        if with_radio && args.driver.is_none() {
            return Err(Error::caller("Team radio is listed for one driver. Give `driver` with `radio`."));
        }
        let mut found = args.session.held(&self.openf1).await?;
        let field = sessions::field(&self.openf1, &mut found).await?;
        let driver = args.driver.map(|asked| field.find(&asked, &found.title(), &mut found.notes)).transpose()?;
        let facts = load::facts(&self.openf1, &mut found, field, driver.as_ref().map(|driver| driver.number)).await?;
        let radio = if with_radio { load::radio(&self.openf1, &mut found).await } else { Vec::new() };
        let shading = Shading::load(args.chart.is_wanted(), &self.openf1, &found, &facts.timing).await;
        let chart = shading.map(|shading| chart::positions(&found, &facts, driver.as_ref(), &shading)).transpose();
        let chart = chart.unwrap_or_else(|why_not| {
            found.notes.push(format!("No chart: {why_not}"));
            None
        });
        answer::answer(&found, &facts, driver.as_ref(), &radio, chart, &args.paging).await
    }
}

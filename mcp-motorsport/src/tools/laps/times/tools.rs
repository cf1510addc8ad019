//! `get_lap_times`.

use mcp_common::{Json, Paging, Result, Tool, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{self, LapTimes};
use super::{chart, historical, load};
use crate::analysis::chart::shading::Shading;
use crate::analysis::{sessions, timing};
use crate::tools::laps::LapTools;
use crate::tools::sessions::{ChartArg, SessionArgs};

#[derive(Deserialize, JsonSchema)]
struct GetLapTimes {
    /// Name, three-letter code or car number.
    driver: String,
    #[serde(flatten)]
    session: SessionArgs,
    #[serde(flatten)]
    chart: ChartArg,
    #[serde(flatten)]
    paging: Paging,
}

impl LapTools {
    pub(crate) fn times() -> Vec<Tool<Self>> {
        tools![get_lap_times]
    }

    /// One F1 driver's laps in a session, with sectors and tyre, marked as in-lap, out-lap, neutralised or deleted, and their
    /// best lap, best sectors, pit stops and stints. From 1996 to 2022, race lap times only.
    /// Example: driver=albon year=2023 grand_prix=Singapore session=qualifying.
    #[tool]
    async fn get_lap_times(&self, Parameters(args): Parameters<GetLapTimes>) -> Result<Json<LapTimes>> {
        let asked = args.session.asked()?;
        if asked.is_before_timing() {
            let laps = load::historical_laps(&self.history, &asked, &args.driver).await?;
            let answer = historical::answer(laps, &args.chart).await;
            return answer.paged_whole(&args.paging, |data| &mut data.laps);
        }
        let mut found = args.session.held(&self.openf1).await?;
        let field = sessions::field(&self.openf1, &mut found).await?;
        let driver = field.find(&args.driver, &found.title(), &mut found.notes)?;
        let timing = timing::load::timing(&self.openf1, &mut found).await?;
        let shading = Shading::load(args.chart.is_wanted(), &self.openf1, &found, &timing).await;
        let chart = shading.map(|shading| chart::lap_times(&found, &timing, &driver, &shading));
        answer::answer(&found, &timing, &driver)
            .with_chart(chart)
            .await
            .paged_whole(&args.paging, |data| &mut data.laps)
    }
}

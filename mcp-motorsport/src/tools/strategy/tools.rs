//! `get_tyre_strategy`.

use mcp_common::{Json, Paging, Result, Tool, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{self, TyreStrategy, View};
use super::{StrategyTools, chart, load};
use crate::analysis::chart::shading::Shading;
use crate::analysis::sessions;
use crate::tools::sessions::{ChartArg, SessionArgs};

#[derive(Deserialize, JsonSchema)]
struct GetTyreStrategy {
    /// One or more, by name, three-letter code or car number: "norris, piastri". Default: the whole field.
    driver: Option<Vec<String>>,
    #[serde(flatten)]
    session: SessionArgs,
    #[serde(flatten)]
    chart: ChartArg,
    #[serde(flatten)]
    paging: Paging,
}

impl StrategyTools {
    pub(super) fn tools() -> Vec<Tool<Self>> {
        tools![get_tyre_strategy]
    }

    /// F1 tyre strategy, since 2023, of some drivers or all: stints, pit stops, the quickest and the time that one costs, fuel-corrected
    /// pace and degradation by stint and compound, undercuts, who stopped, gained or lost under each safety car.
    /// Example: driver=norris year=2025 grand_prix="Abu Dhabi".
    #[tool]
    async fn get_tyre_strategy(&self, Parameters(args): Parameters<GetTyreStrategy>) -> Result<Json<TyreStrategy>> {
        let mut found = args.session.held(&self.openf1).await?;
        let field = sessions::field(&self.openf1, &mut found).await?;
        let mut drivers = Vec::new();
        for asked in
            args.driver.iter().flatten().flat_map(|names| names.split(',')).filter(|name| !name.trim().is_empty())
        {
            let driver = field.find(asked, &found.title(), &mut found.notes)?;
            if !drivers.contains(&driver) {
                drivers.push(driver);
            }
        }
        let analysis = load::analysis(&self.openf1, &mut found).await?;
        let view = View { found: &found, field: &field, analysis: &analysis, drivers: &drivers };
        let answer = answer::answer(&view, args.paging.offset() == 0);
        let shading = Shading::load(args.chart.is_wanted(), &self.openf1, &found, &analysis.timing).await;
        let answer = answer.with_chart(shading.map(|shading| chart::stints(&view, &shading))).await;
        if !drivers.is_empty() || found.session.kind.is_race() {
            answer.paged_whole(&args.paging, |data| &mut data.stints)
        } else {
            answer.paged(&args.paging, |data| &mut data.stints)
        }
    }
}

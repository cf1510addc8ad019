//! `get_tyre_strategy`.

use mcp_common::{Json, Paging, Result, Toolset};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{self, TyreStrategy, View};
use super::{chart, load};
use crate::openf1::OpenF1;
use crate::sessions::{self, ChartArg, SessionArgs};

pub(crate) fn toolset(openf1: OpenF1) -> Toolset {
    Toolset::new("strategy", Tools { openf1 }, Tools::tool_router())
}

struct Tools {
    openf1: OpenF1,
}

#[derive(Deserialize, JsonSchema)]
struct StrategyArgs {
    /// One or more, by name, three-letter code or car number: "norris, piastri". Default: the whole field.
    driver: Option<Vec<String>>,
    #[serde(flatten)]
    session: SessionArgs,
    #[serde(flatten)]
    chart: ChartArg,
    #[serde(flatten)]
    paging: Paging,
}

#[tool_router]
impl Tools {
    /// F1 tyre strategy of some drivers or all: stints, pit stops and the quickest, fuel-corrected pace and degradation by
    /// stint and compound, undercuts, stops under a safety car. Example: driver=norris year=2025 grand_prix="Abu Dhabi".
    #[tool]
    async fn get_tyre_strategy(&self, Parameters(args): Parameters<StrategyArgs>) -> Result<Json<TyreStrategy>> {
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
        let answer = answer.with_chart(args.chart.is_wanted().then(|| chart::stints(&view))).await;
        if !drivers.is_empty() || found.session.kind.is_race() {
            answer.paged_whole(&args.paging, |data| &mut data.stints)
        } else {
            answer.paged(&args.paging, |data| &mut data.stints)
        }
    }
}

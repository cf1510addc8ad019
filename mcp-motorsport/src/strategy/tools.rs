//! `get_tyre_strategy`.

use mcp_common::{Json, Result, Toolset};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};

use super::answer::{self, TyreStrategy, View};
use super::{chart, load};
use crate::openf1::OpenF1;
use crate::sessions::FieldArgs;

pub(crate) fn toolset(openf1: OpenF1) -> Toolset {
    Toolset::new("strategy", Tools { openf1 }, Tools::tool_router())
}

struct Tools {
    openf1: OpenF1,
}

#[tool_router]
impl Tools {
    /// F1 tyre strategy of one driver or all: stints, pit stops and the quickest, fuel-corrected pace and degradation by stint
    /// and compound, undercuts, stops under a safety car. Example: driver=norris year=2025 grand_prix="Abu Dhabi".
    #[tool]
    async fn get_tyre_strategy(&self, Parameters(args): Parameters<FieldArgs>) -> Result<Json<TyreStrategy>> {
        let (mut found, field, driver) = args.resolve(&self.openf1).await?;
        let analysis = load::analysis(&self.openf1, &mut found).await?;
        let view = View { found: &found, field: &field, analysis: &analysis, driver: driver.as_ref() };
        let answer = answer::answer(&view, args.paging.offset() == 0);
        let answer = answer.with_chart(args.chart.is_wanted().then(|| chart::stints(&view))).await;
        if driver.is_some() || found.session.kind.is_race() {
            answer.paged_whole(&args.paging, |data| &mut data.stints)
        } else {
            answer.paged(&args.paging, |data| &mut data.stints)
        }
    }
}

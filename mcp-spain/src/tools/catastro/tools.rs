//! The `query_catastro` tool.

use mcp_common::{Json, Result, Tool, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;

use super::CatastroTools;
use super::answer::Report;
use super::chart;
use super::question::QueryCatastro;

impl CatastroTools {
    pub(super) fn tools() -> Vec<Tool<Self>> {
        tools![query_catastro]
    }

    /// A Spanish property's use, areas, year and crops, or a building's units; no owners or values, and not in the Basque Country or Navarra. Give reference, latitude + longitude, or municipality + province with address or polygon + parcel. Example: address="C/ Mallorca 401, 2º 1ª" municipality=Barcelona.
    #[tool]
    async fn query_catastro(&self, Parameters(args): Parameters<QueryCatastro>) -> Result<Json<Report>> {
        let mut finding = self.find(args.question()?).await?;
        let wants_geometry = args.geometry == Some(true) && args.paging.offset() == 0;
        let outline = match (wants_geometry, args.chart) {
            (true, true) => self.outline_or_note(&mut finding, "outline or chart").await,
            (true, false) => self.outline_or_note(&mut finding, "outline").await,
            (false, true) => self.outline_or_note(&mut finding, "chart").await,
            (false, false) => None,
        };
        let chart = outline.as_ref().filter(|_| args.chart).and_then(|outline| chart::plan(&finding, outline));
        let (answer, pages) = finding.answer(outline, wants_geometry);
        pages.cut(answer.with_chart(chart).await, &args.paging)
    }
}

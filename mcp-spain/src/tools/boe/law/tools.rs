//! The `get_law` tool.

use mcp_common::{Json, Paging, Result, Tool, call, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{LawReport, Show, answer, answer_unconsolidated};
use crate::model::dates::today_in_madrid;
use crate::tools::boe::BoeTools;

#[derive(Deserialize, JsonSchema)]
struct GetLaw {
    /// As in get_article.
    law: String,
    /// changes (default); contents: every heading; related: acts that implement it or that it changed.
    show: Option<Show>,
    #[serde(flatten)]
    paging: Paging,
}

impl BoeTools {
    pub(in crate::tools::boe) fn law_tools() -> Vec<Tool<Self>> {
        tools![get_law]
    }

    /// Whether a Spanish law is in force today, what amended or repealed it, and an outline. Example: law="Ley 30/2007".
    #[tool]
    async fn get_law(&self, Parameters(args): Parameters<GetLaw>) -> Result<Json<LawReport>> {
        let today = today_in_madrid(call::now())?;
        let law = self.boe.resolve_law("law", &args.law).await?;
        let id = law.id.clone();
        let Some(norm) = self.boe.norm(&id).await? else {
            return answer_unconsolidated(law, &*self.boe.norm_as_published(&id).await?, &args.paging);
        };
        call::blocking(move || answer(law, &norm, args.show.unwrap_or_default(), today, &args.paging)).await?
    }
}

//! The `find_in_law` tool.

use mcp_common::{Json, Paging, Result, call};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{Matches, Question};
use super::subject::Subject;
use crate::model::dates::{parse_optional_date, today_in_madrid};
use crate::tools::boe::BoeTools;
use crate::tools::boe::load::Consolidated;

#[derive(Deserialize, JsonSchema)]
struct FindInLaw {
    /// As in get_article.
    law: String,
    /// A few Spanish words, as the law would put them. Case, accents and plurals don't matter.
    #[schemars(length(max = 500))]
    query: String,
    /// Searches the wording in force on this day. Default: today.
    date: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

#[tool_router(router = find_router, vis = "pub(in crate::tools::boe)")]
impl BoeTools {
    /// Which articles of one Spanish law deal with a subject, best first, with excerpts. Example: law="Estatuto de los Trabajadores" query="vacaciones".
    #[tool]
    async fn find_in_law(&self, Parameters(args): Parameters<FindInLaw>) -> Result<Json<Matches>> {
        let today = today_in_madrid(call::now())?;
        let date = parse_optional_date("date", args.date.as_deref(), today)?.unwrap_or(today);
        let subject = Subject::parse(&args.query)?;
        let law = Consolidated::load(&self.boe, &args.law, date).await?;
        call::blocking(move || Question { law: &law, subject: &subject, date }.answer(&args.paging)).await?
    }
}

//! The `search_legislation` tool.

use mcp_common::{Json, Paging, Result, Tool, call, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{Found, answer};
use crate::model::dates::{parse_optional_date, today_in_madrid};
use crate::sources::boe::citation::known_law;
use crate::sources::boe::search::{Filters, Scope, Subject, Terms, parse_ranks};
use crate::tools::boe::BoeTools;

/// More rows than fit any page. A batch is fetched when a page could reach it.
const LOOKAHEAD: usize = 200;

#[derive(Deserialize, JsonSchema)]
struct SearchLegislation {
    /// Spanish words or "phrases", all required. No operators.
    #[schemars(length(max = 1000))]
    query: Option<String>,
    /// Search the text too, not only titles.
    in_text: Option<bool>,
    /// Ley, LO, RD, Orden..., with commas.
    #[schemars(length(max = 200))]
    rank: Option<String>,
    /// state, regional or a region's name.
    scope: Option<String>,
    /// A BOE subject, such as "Viviendas".
    #[schemars(length(max = 200))]
    subject: Option<String>,
    /// Published on or after.
    date_from: Option<String>,
    /// Published on or before.
    date_to: Option<String>,
    /// true: not repealed or expired.
    in_force: Option<bool>,
    #[serde(flatten)]
    paging: Paging,
}

impl BoeTools {
    pub(in crate::tools::boe) fn search_tools() -> Vec<Tool<Self>> {
        tools![search_legislation]
    }

    /// Finds Spanish state and regional laws among the consolidated ones. Example: query="vivienda" rank=Ley scope=Cataluña in_force=true.
    #[tool]
    async fn search_legislation(&self, Parameters(args): Parameters<SearchLegislation>) -> Result<Json<Found>> {
        let today = today_in_madrid(call::now())?;
        let mut filters = Filters {
            terms: args.query.as_deref().map(|text| Terms::parse("query", text)).transpose()?,
            named: args.query.as_deref().and_then(known_law),
            in_text: args.in_text.unwrap_or_default(),
            ranks: args.rank.as_deref().map(parse_ranks).transpose()?.unwrap_or_default(),
            scope: args.scope.as_deref().map(Scope::parse).transpose()?,
            subject: None,
            from: parse_optional_date("date_from", args.date_from.as_deref(), today)?,
            to: parse_optional_date("date_to", args.date_to.as_deref(), today)?,
            in_force: args.in_force,
        };
        if let Some(subject) = &args.subject {
            filters.subject = Some(Subject::find(subject, &*self.boe.subjects().await?)?);
        }
        let (hits, is_all) = self.boe.ranked_hits(&filters, args.paging.offset() + LOOKAHEAD).await?;
        answer(&filters, args.query.as_deref(), &hits, is_all, today).paged(&args.paging, |found| &mut found.norms)
    }
}

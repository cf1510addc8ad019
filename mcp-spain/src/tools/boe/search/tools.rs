//! The `search_legislation` tool.

use mcp_common::text::{count, truncate};
use mcp_common::{Answer, Json, Paging, Result, Table, call};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::dates::{parse_optional_date, today_in_madrid};
use crate::model::law_names::Known;
use crate::sources::boe::Boe;
use crate::sources::boe::search::{Filters, Hit, Scope, Subject, Terms, by_importance, parse_ranks};

/// Hits are fetched and ranked this many at a time, so that a later batch never reorders an earlier page.
const BATCH: usize = 300;
/// More rows than fit any page. A batch is fetched when a page could reach it.
const LOOKAHEAD: usize = 200;
const LONGEST_TITLE: usize = 220;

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

#[derive(Serialize, JsonSchema)]
struct Found {
    norms: Table<NormRow>,
}

#[derive(Serialize, JsonSchema)]
struct NormRow {
    id: String,
    title: String,
    scope: String,
    published: Option<String>,
    in_force: bool,
    updated: Option<String>,
}

#[tool_router(router = search_tools, vis = "pub(in crate::tools::boe)")]
impl Boe {
    /// Finds Spanish state and regional laws among the consolidated ones. Example: query="vivienda" rank=Ley scope=Cataluña in_force=true.
    #[tool]
    async fn search_legislation(&self, Parameters(args): Parameters<SearchLegislation>) -> Result<Json<Found>> {
        let today = today_in_madrid(call::now())?;
        let mut filters = Filters {
            terms: args.query.as_deref().map(|text| Terms::parse("query", text)).transpose()?,
            named: args.query.as_deref().and_then(Known::meant_by),
            in_text: args.in_text.unwrap_or_default(),
            ranks: args.rank.as_deref().map(parse_ranks).transpose()?.unwrap_or_default(),
            scope: args.scope.as_deref().map(Scope::parse).transpose()?,
            subject: None,
            from: parse_optional_date("date_from", args.date_from.as_deref(), today)?,
            to: parse_optional_date("date_to", args.date_to.as_deref(), today)?,
            in_force: args.in_force,
        };
        if let Some(subject) = &args.subject {
            filters.subject = Some(Subject::find(subject, &*self.subjects().await?)?);
        }
        let (hits, is_all) = self.ranked_hits(&filters, args.paging.offset() + LOOKAHEAD).await?;
        let row = |hit: &Hit| NormRow {
            id: hit.id.clone(),
            title: truncate(&hit.title, LONGEST_TITLE).into_owned(),
            scope: hit.scope_name().to_owned(),
            published: hit.published().map(|day| day.to_string()),
            in_force: !hit.has_ended() && hit.in_force_from().is_none_or(|day| day <= today),
            updated: hit.updated().map(|day| day.to_string()),
        };
        let has_operator = args.query.iter().flat_map(|query| query.split_whitespace()).any(is_operator);
        Answer::new(summary(&filters, &hits, is_all), Found { norms: hits.iter().map(row).collect() })
            .notes(has_operator.then(|| "`query` has no operators: OR, NOT, - and * were searched as text.".to_owned()))
            .note(if hits.is_empty() {
                "Try fewer words, the singular or the plural, or in_text=true. Acts that only amend others are mostly \
                 not consolidated: search_boe finds them."
            } else {
                "`in_force` goes by the BOE's flag, which misses some repeals: get_law checks. Consolidated texts are \
                 informative."
            })
            .paged(&args.paging, |found| &mut found.norms)
    }
}

impl Boe {
    /// More than `wanted` hits if there are so many, and whether they are all.
    async fn ranked_hits(&self, filters: &Filters, wanted: usize) -> Result<(Vec<Hit>, bool)> {
        let query = filters.query()?;
        let (mut hits, mut offset) = (Vec::new(), 0);
        loop {
            let batch = self.search_norms(&query, offset, BATCH).await?;
            let mut admitted: Vec<Hit> = batch.iter().filter(|hit| filters.admits(hit)).cloned().collect();
            admitted.sort_by_cached_key(|hit| (filters.named.is_none_or(|law| law.id != hit.id), by_importance(hit)));
            hits.append(&mut admitted);
            offset += BATCH;
            if batch.len() < BATCH || hits.len() > wanted {
                return Ok((hits, batch.len() < BATCH));
            }
        }
    }
}

fn is_operator(word: &str) -> bool {
    matches!(word, "OR" | "NOT") || word.starts_with('-') || word.ends_with('*')
}

fn summary(filters: &Filters, hits: &[Hit], is_all: bool) -> String {
    let (search, found) = (filters.describe(), count(hits.len(), "consolidated norm"));
    match hits.len() {
        0 => format!("Found no consolidated norm ({search})."),
        1 => format!("Found {found} ({search})."),
        _ if is_all => format!("Found {found} ({search}), the most important first."),
        _ => format!(
            "Found at least {found} ({search}). These are the newest: narrow the search to rank older ones too."
        ),
    }
}

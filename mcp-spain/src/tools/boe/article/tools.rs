//! The `get_article` tool.

use mcp_common::{Json, Paging, Result, Tool, call, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::Article;
use super::load::{Loaded, Source};
use super::published::as_published;
use super::several::Request;
use super::span::Span;
use crate::model::dates::today_in_madrid;
use crate::model::norm::Place;
use crate::tools::boe::BoeTools;

#[derive(Deserialize, JsonSchema)]
struct GetArticle {
    /// A name, citation, BOE id or link: "LAU", "Ley 39/2015".
    #[schemars(length(max = 500))]
    law: String,
    /// One or several: "48.4", "20.Uno.9º", "31 bis", "DT 2ª", "anexo I", "4, 7".
    #[schemars(length(max = 200))]
    article: String,
    /// A day, month or year. Default: today.
    date: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

impl BoeTools {
    pub(in crate::tools::boe) fn article_tools() -> Vec<Tool<Self>> {
        tools![get_article]
    }

    /// The text of an article of a Spanish law on a date, whether it was in force, and its other wordings. Example: law="LAU" article="9.1" date=2019-02-15.
    #[tool]
    async fn get_article(&self, Parameters(args): Parameters<GetArticle>) -> Result<Json<Article>> {
        let today = today_in_madrid(call::now())?;
        let span = Span::parse(args.date.as_deref(), today)?;
        let places = Place::parse_list(&args.article)?;
        let answer = match Source::load(&self.boe, &args.law, &places, span.last).await? {
            Loaded::Published { document, notes } => as_published(&document, &places, &args.paging).notes(notes),
            Loaded::Consolidated(source) => {
                let earlier = source.before(&self.boe, &args.law, &places, span.first).await?;
                let sources = earlier.into_iter().chain([source]).collect();
                let request = Request { sources, places, span, today, is_first_page: args.paging.offset() == 0 };
                call::blocking(move || request.answer()).await??
            }
        };
        answer.paged_whole(&args.paging, |article| &mut article.text)
    }
}

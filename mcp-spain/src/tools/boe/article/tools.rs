//! The `get_article` tool.

use mcp_common::{Json, Paging, Result, call};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{Article, answer};
use super::published::as_published;
use super::reading::Reading;
use crate::model::dates::{parse_optional_date, today_in_madrid};
use crate::model::force::{Status, saving_provision};
use crate::model::norm::Place;
use crate::tools::boe::BoeTools;

#[derive(Deserialize, JsonSchema)]
struct GetArticle {
    /// A name, abbreviation, citation, BOE id or link: "LAU", "Ley 39/2015".
    #[schemars(length(max = 500))]
    law: String,
    /// As people write it: "9", "48.4", "20.Uno.9º", "7.p", "31 bis", "DT 2ª", "anexo I", "preámbulo".
    #[schemars(length(max = 200))]
    article: String,
    /// The day whose wording is wanted. Default: today.
    date: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

#[tool_router(router = article_router, vis = "pub(in crate::tools::boe)")]
impl BoeTools {
    /// What an article of a Spanish law, or one section of it, said on a date: the exact text, since when and by which act, the dates of its other wordings, changes not yet in force, and notes that delay or limit it. Example: law="LAU" article="9.1" date=2019-02-15.
    #[tool]
    async fn get_article(&self, Parameters(args): Parameters<GetArticle>) -> Result<Json<Article>> {
        let today = today_in_madrid(call::now())?;
        let date = parse_optional_date("date", args.date.as_deref(), today)?.unwrap_or(today);
        let place = Place::parse(&args.article)?;
        let (law, succession) = self.boe.law_of_the_day(&args.law, date).await?;
        let is_first_page = args.paging.offset() == 0;
        let answer = match self.boe.norm_around(&law.id, &place, date).await? {
            Some(norm) => {
                let (act, unread) = match Status::on(&norm, date).act_with_savings() {
                    Some(id) => match self.boe.norm(id).await {
                        Ok(Some(act)) => (Some(act), None),
                        _ => (
                            None,
                            Some(format!("The repealing act, {id}, could not be read, and may keep this in force.")),
                        ),
                    },
                    None => (None, None),
                };
                let read = move || {
                    let mut reading = Reading::new(&norm, norm.locate(&place, date)?, date, today)?;
                    reading.saved_by = act.and_then(|act| saving_provision(&act, &norm, &reading.located, date));
                    Ok(answer(&reading, law.name.as_deref(), succession, is_first_page))
                };
                call::blocking::<Result<_>>(read).await??.notes(unread)
            }
            None => as_published(&*self.boe.norm_as_published(&law.id).await?, &place, &args.paging).notes(succession),
        };
        answer.notes(law.notes).paged_whole(&args.paging, |article| &mut article.text)
    }
}

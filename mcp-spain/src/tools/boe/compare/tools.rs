//! The `compare_article` tool.

use mcp_common::{Answer, Json, Paging, Result, Tool, call, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{Comparison, Dates, Report};
use super::article::Target;
use super::law::{compare_annex, compare_blocks};
use crate::model::dates::{parse_optional_date, today_in_madrid};
use crate::model::law_names::KnownLaw;
use crate::model::norm::{Norm, Place};
use crate::tools::boe::BoeTools;
use crate::tools::boe::load::Consolidated;

#[derive(Deserialize, JsonSchema)]
struct CompareArticle {
    /// As in get_article.
    law: String,
    /// Leave out to list the articles that changed.
    #[schemars(length(max = 200))]
    article: Option<String>,
    /// Default: just before the latest change.
    date_from: Option<String>,
    /// Default: today.
    date_to: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

impl BoeTools {
    pub(in crate::tools::boe) fn compare_tools() -> Vec<Tool<Self>> {
        tools![compare_article]
    }

    /// What changed in an article of a Spanish law between two dates, and by which acts. Example: law="ET" article="48.4" date_from=2025-01-01.
    #[tool]
    async fn compare_article(&self, Parameters(args): Parameters<CompareArticle>) -> Result<Json<Comparison>> {
        let today = today_in_madrid(call::now())?;
        let dates = Dates::new(
            parse_optional_date("date_from", args.date_from.as_deref(), today)?,
            parse_optional_date("date_to", args.date_to.as_deref(), today)?,
            today,
        )?;
        let place = args.article.as_deref().map(Place::parse).transpose()?;
        let law = Consolidated::load(&self.boe, &args.law, dates.to).await?;
        call::blocking(move || answer(&law, place.as_ref(), dates, &args.paging)).await?
    }
}

fn answer(law: &Consolidated, place: Option<&Place>, dates: Dates, paging: &Paging) -> Result<Answer<Comparison>> {
    let norm = &*law.norm;
    let (dates, earlier_law) = since_its_start(norm, dates);
    let located = place.map(|place| norm.locate(place, dates.to)).transpose()?;
    let Report { summary, notes, comparison } = match &located {
        None => compare_blocks(norm, &norm.blocks, None, &law.name, dates),
        Some(located) if located.contains.is_empty() || !located.section.is_empty() => {
            Target::new(norm, located, &law.name).compare(dates)?
        }
        Some(annex) if annex.is_annex() => compare_annex(norm, annex, &law.name, dates),
        Some(group) => {
            let blocks = [group.block].into_iter().chain(group.contains.iter().copied());
            compare_blocks(norm, blocks, Some(&group.block.title), &law.name, dates)
        }
    };
    let lists_articles = !comparison.articles.is_empty() && comparison.changes.is_empty();
    let is_qualified = !comparison.editorial_notes.is_empty();
    let pointer = is_qualified.then(|| "Read editorial_notes, which may delay or limit this wording.".to_owned());
    let summary: Vec<String> = law.warnings_on(dates.to).chain([summary]).chain(earlier_law).chain(pointer).collect();
    let answer = Answer::new(summary.join(" "), comparison)
        .notes(law.notes.clone())
        .notes(located.iter().flat_map(|located| located.notes.clone()))
        .notes(notes);
    let answer = norm.metadata.attribute(answer, located.map(|located| located.block.id.as_str()));
    if lists_articles {
        answer.paged_whole(paging, |comparison| &mut comparison.articles)
    } else {
        answer.paged_whole(paging, |comparison| &mut comparison.changes)
    }
}

/// A law that replaced another says nothing of the days before it, so the comparison leaves them out and says so.
fn since_its_start(norm: &Norm, dates: Dates) -> (Dates, Option<String>) {
    let predecessor = KnownLaw::with_id(&norm.metadata.id).and_then(KnownLaw::predecessor);
    match (predecessor, norm.metadata.in_force_from, dates.from) {
        (Some(before), Some(start), Some(from)) if from < start && start <= dates.to => {
            let (label, name) = (before.label(), before.short_name());
            let sentence =
                format!("Before {start} the law was {label}, which is not compared: ask for law=\"{name}\".");
            (Dates { from: start.yesterday().ok(), ..dates }, Some(sentence))
        }
        _ => (dates, None),
    }
}

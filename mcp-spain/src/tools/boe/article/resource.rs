//! Articles as resources, and the completion of their laws and numbers.

use std::future::ready;
use std::time::Duration;

use mcp_common::{Arguments, Completer, Resource, Result, Suggestion};

use crate::model::law_names::KnownLaw;
use crate::sources::boe::Boe;

pub(in crate::tools::boe) fn resource(boe: &Boe) -> Resource {
    let description = "An article of a Spanish law as it reads today. Both parts are as in get_article, \
        percent-encoded: boe://LAU/9.1, boe://Ley%2039%2F2015/21.";
    Resource::new("boe://{law}/{article}", "article", description, "get_article")
        .completing("law", Completer::new((), |(), _, _| ready(Ok(laws()))))
        .completing("article", Completer::new(boe.clone(), |boe, _, filled| articles(boe, filled)))
        .fresh_for(Duration::from_hours(1))
}

fn laws() -> Vec<Suggestion> {
    KnownLaw::all().iter().map(|law| Suggestion::new(law.short_name()).also(law.other_names().join(" "))).collect()
}

async fn articles(boe: Boe, filled: Arguments) -> Result<Vec<Suggestion>> {
    let Some(law) = filled.get("law") else { return Ok(Vec::new()) };
    let index = boe.norm_index(&boe.resolve_law("law", law).await?.id).await?;
    let places = index.iter().flat_map(|norm| norm.places());
    Ok(places.map(|(name, title)| Suggestion::new(name).also(title)).collect())
}

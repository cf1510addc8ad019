//! An article of a norm that has no consolidated text, cut from the document as it was published.

use jiff::civil::Date;
use mcp_common::{Answer, Paging};

use super::answer::Article;
use crate::model::norm::{Block, Norm, Place, Version};
use crate::sources::boe::document::Document;
use crate::tools::boe::document::ReferenceRow;

/// Gives the whole document if a place cannot be told apart in it.
pub(super) fn as_published(document: &Document, places: &[Place], paging: &Paging) -> Answer<Article> {
    let norm = Norm { blocks: blocks(&document.text), ..Norm::default() };
    let law_id = document.id.to_string();
    let cut = |place: &Place| {
        let located = norm.locate(place, Date::MAX).ok().filter(|located| located.contains.is_empty())?;
        let version = located.block.latest()?;
        Some(Article::quoting(law_id.clone(), version, &version.section(&located.section).ok()?))
    };
    let joined = |mut parts: Vec<Article>| {
        if parts.len() == 1 {
            return parts.swap_remove(0);
        }
        let mut whole = Article { law_id: law_id.clone(), ..Article::default() };
        for (place, part) in places.iter().zip(parts) {
            whole.append(place.typed(), part);
        }
        whole
    };
    let (mut article, note) = match places.iter().map(cut).collect::<Option<_>>().map(joined) {
        Some(article) => (article, "Only the part asked for is given. get_boe_document gives the whole."),
        None => (
            Article { law_id, text: document.text.clone(), ..Article::default() },
            "The part asked for could not be told apart in it, so the whole document is given.",
        ),
    };
    let later = document.later.iter().filter(|_| paging.offset() == 0);
    article.affected_by = later.map(ReferenceRow::from).collect();
    document.in_place_of_consolidated(article, paging).note(note).note("It is the same whatever `date` is asked for.")
}

/// Cuts at the Markdown headings. A chapter or an annex has two: its number, then its name.
fn blocks(text: &[String]) -> Vec<Block> {
    let mut cut = vec![("preámbulo", Version::default())];
    for paragraph in text {
        let heading = paragraph.strip_prefix("### ").or_else(|| paragraph.strip_prefix("## "));
        match (heading, cut.last_mut()) {
            (Some(name), Some((_, last)))
                if paragraph.starts_with("## ") && last.heading.is_some() && last.paragraphs.is_empty() =>
            {
                last.paragraphs.push(name.to_owned());
            }
            (Some(heading), _) => {
                let title = heading.split(". ").next().unwrap_or(heading);
                cut.push((title, Version { heading: Some(heading.to_owned()), ..Version::default() }));
            }
            (None, Some((_, last))) => last.paragraphs.push(paragraph.clone()),
            (None, None) => {}
        }
    }
    let block =
        |(title, version): (&str, _)| Block { title: title.to_owned(), versions: vec![version], ..Block::default() };
    cut.into_iter().map(block).collect()
}

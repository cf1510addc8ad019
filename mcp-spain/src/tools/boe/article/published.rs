//! An article of a norm that has no consolidated text, cut from the document as it was published.

use jiff::civil::Date;
use mcp_common::{Answer, Paging};

use super::answer::Article;
use crate::model::norm::{Block, Norm, Place, Version};
use crate::sources::boe::document::Document;
use crate::tools::boe::document::ReferenceRow;

/// Gives the whole document if the place cannot be told apart in it.
pub(super) fn as_published(document: &Document, place: &Place, paging: &Paging) -> Answer<Article> {
    let norm = Norm { blocks: blocks(&document.text), ..Norm::default() };
    let law_id = document.id.to_string();
    let cut = norm.locate(place, Date::MAX).ok().and_then(|located| {
        let version = located.block.latest()?;
        let article = Article::quoting(law_id.clone(), version, &version.section(&located.section).ok()?);
        Some((article, located.contains.is_empty()))
    });
    let (mut article, note) = match cut {
        Some((article, true)) => (article, "Only the part asked for is given. get_boe_document gives the whole."),
        _ => (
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

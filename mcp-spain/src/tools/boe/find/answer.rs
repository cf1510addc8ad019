//! Turns a ranking into the answer of `find_in_law`.

use jiff::civil::Date;
use mcp_common::text::{count, truncate};
use mcp_common::{Answer, Paging, Result, Table};
use schemars::JsonSchema;
use serde::Serialize;

use super::excerpt::excerpt;
use super::ranking::{Hit, Ranking, rank};
use super::subject::Subject;
use crate::tools::boe::load::Consolidated;

const LONGEST_HEADING: usize = 120;
/// Words alone cannot tell which of the leaders answers the question.
const MOST_NAMED: usize = 3;
/// With no `limit`, no page holds more rows than this, so excerpts are cut for these alone.
const USUAL_PAGE: usize = 60;

#[derive(JsonSchema, Serialize)]
pub(super) struct Matches {
    date: String,
    /// Best first.
    articles: Table<MatchRow>,
}

#[derive(JsonSchema, Serialize)]
struct MatchRow {
    article: String,
    heading: Option<String>,
    excerpt: Option<String>,
    /// Words of the query that it does not have.
    lacks: Option<String>,
}

pub(super) struct Question<'a> {
    pub(super) law: &'a Consolidated,
    pub(super) subject: &'a Subject,
    pub(super) date: Date,
}

impl Question<'_> {
    pub(super) fn answer(&self, paging: &Paging) -> Result<Answer<Matches>> {
        let ranking = rank(&self.law.norm, self.subject, self.date);
        let page = paging.offset()..paging.offset().saturating_add(paging.limit().unwrap_or(USUAL_PAGE));
        let names = self.law.norm.names();
        let row = |(at, hit): (usize, &Hit)| MatchRow {
            article: names.unique(hit.block, self.date),
            heading: hit.version.caption().map(|text| truncate(text, LONGEST_HEADING).into_owned()),
            excerpt: page
                .contains(&at)
                .then(|| excerpt(self.subject, &ranking.rarity, &hit.version.paragraphs))
                .flatten(),
            lacks: (!hit.missing.is_empty()).then(|| self.terms(&hit.missing).collect::<Vec<_>>().join(", ")),
        };
        let matches =
            Matches { date: self.date.to_string(), articles: ranking.hits.iter().enumerate().map(row).collect() };
        let summary: Vec<String> = self.law.warnings_on(self.date).chain([self.summary(&ranking)]).collect();
        let advice = "Only the words are matched, not their meaning: try the law's own terms, such as \"arrendamiento\" \
                      for \"alquiler\". The preamble and the editors' notes are not searched.";
        let needs_advice = ranking.searched > 0 && ranking.hits.iter().all(|hit| !hit.missing.is_empty());
        let answer = Answer::new(summary.join(" "), matches)
            .notes(self.law.notes.clone())
            .notes(needs_advice.then(|| advice.to_owned()));
        self.law.norm.metadata.attribute(answer, None).paged(paging, |matches| &mut matches.articles)
    }

    fn terms<'a>(&'a self, indices: &'a [usize]) -> impl Iterator<Item = &'a str> {
        indices.iter().map(|&term| self.subject.terms[term].shown.as_str())
    }

    fn quoted(&self, indices: &[usize], conjunction: &str) -> String {
        let quoted: Vec<String> = self.terms(indices).map(|term| format!("\"{term}\"")).collect();
        match quoted.split_last() {
            Some((last, rest @ [_, ..])) => format!("{} {conjunction} {last}", rest.join(", ")),
            _ => quoted.concat(),
        }
    }

    /// "Artículo 36 (Fianza), without "devolución"". Words that no article has are told once, elsewhere.
    fn name(&self, hit: &Hit, ranking: &Ranking) -> String {
        let caption = hit.version.caption().map(|text| format!(" ({})", truncate(text, LONGEST_HEADING)));
        let missing: Vec<_> = hit.missing.iter().copied().filter(|term| !ranking.absent.contains(term)).collect();
        let without = (!missing.is_empty()).then(|| format!(", without {}", self.quoted(&missing, "or")));
        format!("{}{}{}", hit.block.title, caption.unwrap_or_default(), without.unwrap_or_default())
    }

    fn summary(&self, ranking: &Ranking) -> String {
        let (law, date) = (&self.law.name, self.date);
        if ranking.searched == 0 {
            return format!("{law} had no article in force on {date}, so nothing was searched.");
        }
        let all: Vec<usize> = (0..self.subject.terms.len()).collect();
        let asked = self.quoted(&all, "and");
        let Some(best) = ranking.hits.first() else {
            let searched = count(ranking.searched, "article");
            return format!(
                "None of the {searched} and provisions of {law}, as worded on {date}, has {}.",
                self.quoted(&all, "or")
            );
        };
        let leaders: Vec<_> = ranking.hits.iter().take(MOST_NAMED).map(|hit| self.name(hit, ranking)).collect();
        let leaders = leaders.join("; ");
        let whole = ranking.hits.iter().filter(|hit| hit.missing.is_empty()).count();
        let mut summary = if whole == 0 {
            let absent =
                (!ranking.absent.is_empty()).then(|| format!(", and none has {}", self.quoted(&ranking.absent, "or")));
            format!(
                "No article of {law}, as worded on {date}, has all of {asked}{}. Nearest, and perhaps about something else: {leaders}.",
                absent.unwrap_or_default()
            )
        } else {
            let partial = Some(ranking.hits.len() - whole).filter(|&more| more > 0);
            let partial = partial.map(|more| format!(" with every word, {more} more with some"));
            format!(
                "Closest in words to {asked} in {law}, as worded on {date}: {leaders}. Found: {}{}.",
                count(whole, "article"),
                partial.unwrap_or_default()
            )
        };
        if best.is_indirect {
            summary.push_str(" The first has only words that begin alike.");
        }
        summary
    }
}

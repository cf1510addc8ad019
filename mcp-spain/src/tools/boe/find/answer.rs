//! Ranks the articles of the laws searched, and makes the answer of `find_in_law`.

use jiff::civil::Date;
use mcp_common::text::truncate;
use mcp_common::{Answer, Paging, Result, Table};
use schemars::JsonSchema;
use serde::Serialize;

use super::passage::{best_section, excerpt};
use super::question::{WordMask, Wording};
use super::ranking::{Hit, rank};
use super::summary::summary;
use super::terms::Terms;
use crate::model::law_names::KnownLaw;
use crate::sources::boe::markdown::pieces;
use crate::tools::boe::article::caveats;
use crate::tools::boe::law::outline_on;
use crate::tools::boe::load::Consolidated;

const LONGEST_HEADING: usize = 120;
/// Words alone cannot tell which of the leaders answers the question.
pub(super) const LEADERS: usize = 3;
/// After them, an article is listed only with this share of the best score, or if it has the only word asked for.
const WEAKEST_LISTED: f64 = 0.3;
/// Below this score, a hit that lacks a word of the question is mostly about something else.
const CONVINCING: f64 = 2.5;
/// With no `limit`, no page holds more rows than this, so excerpts are cut for these alone.
const USUAL_PAGE: usize = 30;

#[derive(Default, JsonSchema, Serialize)]
pub(super) struct Matches {
    date: String,
    /// The laws that were picked, if none was named.
    laws: Vec<String>,
    /// True if even the best article may be about something else.
    weak: Option<bool>,
    /// The section of the first article that `text` is. Left out if it is the whole article.
    section: Option<String>,
    /// How the sections that it lies in begin.
    lead_in: Vec<String>,
    /// Markdown paragraphs.
    text: Vec<String>,
    /// Best first.
    articles: Table<MatchRow>,
    /// For a weak match, the divisions of the law.
    outline: Vec<String>,
}

#[derive(JsonSchema, Serialize)]
struct MatchRow {
    article: String,
    heading: Option<String>,
    excerpt: Option<String>,
    /// Words of the query that it has in no form.
    lacks: Option<String>,
    /// If none was named.
    law: Option<String>,
}

pub(super) struct Search {
    /// The query, then those of `also`.
    pub(super) wordings: Vec<Wording>,
    /// Each with its likelihood, the likeliest first.
    pub(super) laws: Vec<(Consolidated, f64)>,
    /// Laws that were picked and could not be fetched.
    pub(super) unread: Vec<&'static str>,
    pub(super) is_picked: bool,
    pub(super) date: Date,
    pub(super) today: Date,
}

pub(super) struct Found<'a> {
    /// Its place in [`Search::laws`].
    pub(super) law: usize,
    pub(super) hit: Hit<'a>,
    /// The key words of the query that it lacks.
    pub(super) lacks: WordMask,
    /// The share of the key words that it has, of the wording that it fits best.
    coverage: f64,
    /// It has none of the words, nor their legal equivalents.
    is_by_topic_alone: bool,
}

impl Found<'_> {
    pub(super) fn is_weak(&self) -> bool {
        self.coverage < 0.5 || (self.coverage < 1.0 || self.is_by_topic_alone) && self.hit.score < CONVINCING
    }

    pub(super) fn heading(&self) -> Option<String> {
        self.hit.version.caption().map(|text| truncate(text, LONGEST_HEADING).into_owned())
    }
}

impl Search {
    pub(super) fn answer(&self, paging: &Paging) -> Result<Answer<Matches>> {
        let (found, searched) = self.ranked();
        let mut matches =
            Matches { date: self.date.to_string(), articles: self.rows(&found, paging), ..Matches::default() };
        if self.is_picked {
            matches.laws = (0..self.laws.len()).map(|law| self.short_name(law)).collect();
        }
        let law = &self.laws[found.first().map_or(0, |best| best.law)].0;
        let mut sentences: Vec<String> = law.warnings_on(self.date).collect();
        let (verdict, lesser) = summary(self, &found, searched);
        sentences.extend(verdict);
        let mut notes = law.notes.clone();
        match found.first() {
            Some(best) if !best.is_weak() && paging.offset() == 0 => {
                let (version, passage) = (best.hit.version, best_section(&best.hit));
                let section = passage.section;
                sentences.extend(caveats(&law.norm, best.hit.block, &section.name, self.date, self.today));
                let is_part = passage.is_cut || !section.name.is_empty();
                notes.extend(is_part.then(|| {
                    "`text` is the part with most of the question's words, and another may apply. get_article gives it all.".into()
                }));
                matches.lead_in = section.lead_in.iter().map(|at| version.paragraphs[*at].clone()).collect();
                matches.text = version.paragraphs[section.paragraphs].iter().cloned().flat_map(pieces).collect();
                matches.section = Some(section.name).filter(|name| !name.is_empty());
            }
            best if searched > 0 && best.is_none_or(Found::is_weak) => {
                matches.weak = Some(true);
                matches.outline = if paging.offset() == 0 { outline_on(&law.norm, self.date) } else { Vec::new() };
                notes.push(
                    "Try the law's own terms in `also`. get_law with show=contents lists every article's heading."
                        .into(),
                );
            }
            _ => {}
        }
        let answer = Answer::told_after(sentences, lesser, matches).notes(notes);
        law.norm.metadata.attribute(answer, None).paged(paging, |matches| &mut matches.articles)
    }

    /// The articles worth listing, best first, and how many were searched.
    fn ranked(&self) -> (Vec<Found<'_>>, usize) {
        let (mut found, mut searched) = (Vec::new(), 0);
        for (at, (law, _)) in self.laws.iter().enumerate() {
            let terms = Terms::of(&self.wordings, &law.norm.metadata.id);
            let ranking = rank(&law.norm, &terms, self.date);
            searched += ranking.searched;
            found.extend(ranking.hits.into_iter().filter(|hit| hit.score > 0.0).map(|hit| self.judge(at, hit, &terms)));
        }
        // Scores of different laws compare poorly, so there the question's own words weigh more.
        let fit = |found: &Found| {
            if self.laws.len() > 1 { self.laws[found.law].1.sqrt() * found.coverage.max(0.25) } else { 1.0 }
        };
        let worth = |found: &Found| found.hit.score * fit(found);
        found.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        let weakest = found.first().map_or(0.0, |best| worth(best) * WEAKEST_LISTED);
        let is_one_word = self.wordings[0].words.len() == 1;
        let is_listed =
            |(at, it): &(usize, Found)| *at < LEADERS || is_one_word && it.lacks == 0 || worth(it) >= weakest;
        (found.into_iter().enumerate().filter(is_listed).map(|it| it.1).collect(), searched)
    }

    fn judge<'a>(&self, law: usize, hit: Hit<'a>, terms: &Terms) -> Found<'a> {
        let mut lacking: Vec<WordMask> = self.wordings.iter().map(Wording::key_words).collect();
        for &(wording, words) in hit.ideas.iter().map(|&idea| &terms.ideas[idea]) {
            lacking[wording] &= !words;
        }
        let coverage = |(wording, lacks): (&Wording, &WordMask)| {
            1.0 - f64::from(lacks.count_ones()) / f64::from(wording.key_words().count_ones())
        };
        let coverage = self.wordings.iter().zip(&lacking).map(coverage).fold(0.0, f64::max);
        let is_by_topic_alone = terms.all.iter().all(|term| term.is_topic || !hit.ideas.contains(&term.idea));
        Found { law, hit, lacks: lacking[0], coverage, is_by_topic_alone }
    }

    fn rows(&self, found: &[Found], paging: &Paging) -> Table<MatchRow> {
        let page = paging.offset()..paging.offset().saturating_add(paging.limit().unwrap_or(USUAL_PAGE));
        let names: Vec<_> = self.laws.iter().map(|(law, _)| law.norm.names()).collect();
        let row = |(at, found): (usize, &Found)| MatchRow {
            article: names[found.law].unique(found.hit.block, self.date),
            heading: found.heading(),
            excerpt: page.contains(&at).then(|| excerpt(&found.hit)).flatten(),
            lacks: (found.lacks != 0).then(|| self.wordings[0].shown(found.lacks).join(", ")),
            law: self.is_picked.then(|| self.short_name(found.law)),
        };
        found.iter().enumerate().map(row).collect()
    }

    /// As `law` takes it.
    pub(super) fn short_name(&self, law: usize) -> String {
        let id = &self.laws[law].0.norm.metadata.id;
        KnownLaw::with_id(id).map_or(id.clone(), |law| law.short_name().to_owned())
    }
}

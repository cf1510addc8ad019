//! Ranks a norm's articles for a subject with BM25, in one pass over the wording of one day.

use jiff::civil::Date;

use super::subject::{MOST_TERMS, Mention, Subject};
use crate::model::norm::{Block, Norm, Version};
use crate::model::words::{is_stop_word, words};

/// BM25's usual constants: how soon repetition stops counting, and how much length counts against a text.
const SATURATION: f64 = 1.2;
const LENGTH_PENALTY: f64 = 0.75;
/// A word in the body is worth at most 1, however often it comes.
const HEADING_WEIGHT: f64 = 1.0;
const DIVISION_WEIGHT: f64 = 0.25;
/// Additional, transitional and final provisions mostly qualify a rule that an article lays down.
const PROVISION_WEIGHT: f64 = 0.4;
const RELATIVE_WEIGHT: f64 = 0.4;
/// Terms this close, in the order asked, are a phrase: "período de prueba".
const PHRASE_REACH: usize = 3;
/// An article that lacks a term is listed only with this share of the best score, or another term in its heading.
const WEAKEST_PARTIAL: f64 = 0.3;
/// A chapter with more paragraphs than its number and name holds text of its own.
const DIVISION_PARAGRAPHS: usize = 3;

type PerTerm = [f64; MOST_TERMS];

pub(super) struct Hit<'a> {
    pub(super) block: &'a Block,
    pub(super) version: &'a Version,
    /// The terms that it lacks.
    pub(super) missing: Vec<usize>,
    /// It has only relatives of the terms.
    pub(super) is_indirect: bool,
    in_heading: bool,
    score: f64,
}

pub(super) struct Ranking<'a> {
    pub(super) hits: Vec<Hit<'a>>,
    pub(super) searched: usize,
    /// How rare each term is in this norm.
    pub(super) rarity: PerTerm,
    /// The terms that no article has.
    pub(super) absent: Vec<usize>,
}

/// The mentions in one part of an article.
#[derive(Clone, Copy, Default)]
struct Tally {
    mentions: PerTerm,
    /// Those that come right after the term before.
    in_phrase: PerTerm,
    has_exact: bool,
    words: usize,
}

struct Candidate<'a> {
    block: &'a Block,
    version: &'a Version,
    heading: Tally,
    body: Tally,
    division: PerTerm,
}

pub(super) fn rank<'a>(norm: &'a Norm, subject: &Subject, date: Date) -> Ranking<'a> {
    let (mut candidates, mut searched, mut total_words) = (Vec::new(), 0, 0);
    let mut division = PerTerm::default();
    for block in mcp_common::call::while_wanted(&norm.blocks).filter(|block| is_searched(block)) {
        let Some(version) = block.wording_on(date).filter(|version| !version.is_repealed()) else { continue };
        let body = Tally::of(subject, &version.paragraphs);
        let heading = Tally::of(subject, &version.heading);
        if is_division(block) {
            division = std::array::from_fn(|term| heading.mentions[term] + body.mentions[term]);
            continue;
        }
        // Additional and final provisions follow the last chapter without being part of it.
        if !block.title.starts_with("Art") {
            division = PerTerm::default();
        }
        (searched, total_words) = (searched + 1, total_words + body.words);
        let candidate = Candidate { block, version, heading, body, division };
        if (0..subject.terms.len()).any(|term| candidate.has(term)) {
            candidates.push(candidate);
        }
    }

    let having = |term| candidates.iter().filter(|candidate| candidate.has(term)).count();
    let rarity = std::array::from_fn(|term| ((searched as f64 + 1.0) / (having(term) as f64 + 0.5)).ln());
    let (present, absent): (Vec<_>, Vec<_>) = (0..subject.terms.len()).partition(|&term| having(term) > 0);
    let usual_words = total_words.max(1) as f64 / searched.max(1) as f64;
    let mut hits: Vec<Hit> = candidates.iter().map(|it| it.hit(subject, &present, &rarity, usual_words)).collect();
    hits.sort_by(|a, b| b.score.total_cmp(&a.score));
    let weakest = hits.first().map_or(0.0, |best| best.score * WEAKEST_PARTIAL);
    hits.retain(|hit| hit.missing.len() == absent.len() || hit.in_heading || hit.score >= weakest);
    Ranking { hits, searched, rarity, absent }
}

fn is_searched(block: &Block) -> bool {
    let is_preamble = block.kind == "preambulo" || starts_with_any(block, "exposicion preambulo informacion");
    !is_preamble && block.kind != "firma" && !block.is_opening_note() && !block.ended_undated
}

/// Told by its title, since annexes are also of the kind `encabezado`, and some chapters are not.
fn is_division(block: &Block) -> bool {
    starts_with_any(block, "libro titulo capitulo seccion subseccion texto reglamento")
        && block.versions.iter().all(|version| version.paragraphs.len() <= DIVISION_PARAGRAPHS)
}

fn starts_with_any(block: &Block, first_words: &str) -> bool {
    words(&block.title).first().is_some_and(|first| first_words.split(' ').any(|word| word == first))
}

impl Tally {
    fn of<'a>(subject: &Subject, paragraphs: impl IntoIterator<Item = &'a String>) -> Self {
        let mut tally = Self::default();
        for paragraph in paragraphs {
            let mut last_seen = [None; MOST_TERMS];
            let words = subject.scan(paragraph, |mention| {
                tally.mentions[mention.term] += weight(&mention);
                tally.has_exact |= mention.is_exact;
                let before: Option<usize> = mention.term.checked_sub(1).and_then(|term| last_seen[term]);
                if before.is_some_and(|before| mention.position - before <= PHRASE_REACH) {
                    tally.in_phrase[mention.term] += weight(&mention);
                }
                last_seen[mention.term] = Some(mention.position);
            });
            tally.words += words;
        }
        tally
    }
}

pub(super) fn weight(mention: &Mention) -> f64 {
    if mention.is_exact { 1.0 } else { RELATIVE_WEIGHT }
}

impl<'a> Candidate<'a> {
    fn has(&self, term: usize) -> bool {
        self.heading.mentions[term] + self.body.mentions[term] > 0.0
    }

    fn hit(&self, subject: &Subject, present: &[usize], rarity: &PerTerm, usual_words: f64) -> Hit<'a> {
        let damping = SATURATION * (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * self.body.words as f64 / usual_words);
        let heading_weight = HEADING_WEIGHT * (0.5 + self.heading_focus());
        let worth = |heading: f64, body: f64| heading_weight * heading.min(1.0) + body / (body + damping);
        let mut score = 0.0;
        for &term in present {
            score += rarity[term]
                * (worth(self.heading.mentions[term], self.body.mentions[term])
                    + worth(self.heading.in_phrase[term], self.body.in_phrase[term])
                    + DIVISION_WEIGHT * self.division[term].min(1.0));
        }
        // Each word counts alike here: the rarest is often the everyday one, for which the law has another.
        let coverage = present.iter().filter(|&&term| self.has(term)).count() as f64 / present.len() as f64;
        Hit {
            block: self.block,
            version: self.version,
            missing: (0..subject.terms.len()).filter(|&term| !self.has(term)).collect(),
            is_indirect: !self.heading.has_exact && !self.body.has_exact,
            score: score * coverage * if starts_with_any(self.block, "disposicion") { PROVISION_WEIGHT } else { 1.0 },
            in_heading: self.heading.has_exact,
        }
    }

    /// How much of the heading is the subject: "Vacaciones anuales" is more about it than a long one that names it.
    fn heading_focus(&self) -> f64 {
        let mentions: f64 = self.heading.mentions.iter().sum();
        let Some(heading) = self.version.heading.as_ref().filter(|_| mentions > 0.0) else { return 0.0 };
        let length = |text: &str| words(text).iter().filter(|word| !is_stop_word(word)).count();
        (mentions / length(heading).saturating_sub(length(&self.block.title)).max(1) as f64).min(1.0)
    }
}

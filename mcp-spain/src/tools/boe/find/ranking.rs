//! Ranks a norm's articles for some terms, over the wording of one day: BM25, plus the heading, the chapter's name and
//! the best paragraph.

use jiff::civil::Date;

use super::scanner::Scanner;
use super::terms::Terms;
use crate::model::norm::{Block, Norm, Version};
use crate::model::words::words;

/// BM25's constants: how soon repetition stops counting, and how much length counts against a text.
const SATURATION: f64 = 1.2;
const LENGTH_PENALTY: f64 = 0.6;
/// A word that a law has only once is often there by chance.
const GREATEST_RARITY: f64 = 4.5;
/// A term in the body is worth at most 1. In the heading it is worth this, and more the less else the heading says.
const IN_HEADING: f64 = 0.5;
const FOR_THE_WHOLE_HEADING: f64 = 1.3;
/// An article need not repeat what its chapter is about, so that counts as if the body said it, and a little more.
const IN_DIVISION: f64 = 0.4;
const IMPLIED_BY_DIVISION: f64 = 0.8;
/// Terms that meet in one paragraph, which is how the right section of a long article is found.
const IN_BEST_PARAGRAPH: f64 = 0.5;
/// The other ways to put an idea add this share to its best.
const RESTATED: f64 = 0.3;
/// A topic that is the heading of one article is only cited by the others.
const CITED_TOPIC: f64 = 0.4;
const REPEATS_THE_HEADING: f64 = 0.1;
/// Additional, transitional and final provisions mostly qualify a rule that an article lays down.
const PROVISION_WEIGHT: f64 = 0.5;
/// A chapter with more paragraphs than its number and name holds text of its own.
const DIVISION_PARAGRAPHS: usize = 3;
/// Widest first.
const DIVISIONS: [&str; 7] = ["texto", "reglamento", "libro", "titulo", "capitulo", "seccion", "subseccion"];

pub(super) struct Hit<'a> {
    pub(super) block: &'a Block,
    pub(super) version: &'a Version,
    /// About 1 for each rare idea that it deals with in passing, whatever the size of the law.
    pub(super) score: f64,
    /// The ideas that it has.
    pub(super) ideas: Vec<usize>,
    pub(super) spots: Vec<Spot>,
}

/// A mention in the body.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) paragraph: usize,
    pub(super) start: usize,
    pub(super) idea: usize,
    pub(super) worth: f64,
}

pub(super) struct Ranking<'a> {
    /// In the order of the law.
    pub(super) hits: Vec<Hit<'a>>,
    pub(super) searched: usize,
}

/// What one article has of one term. All but `count` are the quality of the best mention.
#[derive(Clone, Copy, Default)]
struct Presence {
    heading: f64,
    division: f64,
    body: f64,
    count: f64,
}

struct Candidate<'a> {
    block: &'a Block,
    version: &'a Version,
    terms: Vec<Presence>,
    /// The term and quality of each mention in the body, with its paragraph and start.
    mentions: Vec<(usize, f64, usize, usize)>,
    /// The share of the heading that the terms cover.
    focus: f64,
    length: usize,
}

/// What holds for all of a law.
struct Scale<'a> {
    terms: &'a Terms,
    /// Each term's weight times its rarity.
    worth: Vec<f64>,
    is_a_heading: Vec<bool>,
    usual_length: f64,
}

pub(super) fn rank<'a>(norm: &'a Norm, terms: &Terms, date: Date) -> Ranking<'a> {
    let (mut scanner, mut candidates) = (Scanner::new(&terms.all), Vec::new());
    let (mut searched, mut total_length) = (0, 0);
    let mut in_divisions: [Vec<(usize, f64)>; DIVISIONS.len()] = Default::default();
    for block in mcp_common::call::while_wanted(&norm.blocks) {
        let first_word = words(&block.title).into_iter().next().unwrap_or_default();
        let wording = block.wording_on(date).filter(|version| !version.is_repealed());
        let Some(version) = wording.filter(|_| is_searched(block, &first_word)) else { continue };
        let level = division_level(block, &first_word);
        // Additional and final provisions follow the last chapter without being part of it.
        let kept = level.unwrap_or(if first_word.starts_with("art") { DIVISIONS.len() } else { 0 });
        in_divisions[kept..].iter_mut().for_each(Vec::clear);
        if let Some(level) = level {
            for text in version.heading.iter().chain(&version.paragraphs) {
                scanner.scan(text, |mention| in_divisions[level].push((mention.term, mention.quality)));
            }
            continue;
        }
        let mut candidate = Candidate::read(block, version, &mut scanner, terms.all.len());
        (searched, total_length) = (searched + 1, total_length + candidate.length);
        for &(term, quality) in in_divisions.iter().flatten() {
            raise(&mut candidate.terms[term].division, quality);
        }
        if candidate.terms.iter().any(|term| term.share() > 0.0) {
            candidates.push((candidate, if first_word.starts_with("disposicion") { PROVISION_WEIGHT } else { 1.0 }));
        }
    }

    let of_term = |term: usize| candidates.iter().map(move |(candidate, _)| candidate.terms[term]);
    let rarity = |having: f64| ((searched as f64 + 1.0) / (having + 0.5)).ln().min(GREATEST_RARITY);
    let worth = |term: usize| terms.all[term].weight * rarity(of_term(term).map(Presence::share).sum()) / rarity(0.5);
    let scale = Scale {
        terms,
        worth: (0..terms.all.len()).map(worth).collect(),
        is_a_heading: (0..terms.all.len()).map(|term| of_term(term).any(|it| it.heading > 0.0)).collect(),
        usual_length: total_length.max(1) as f64 / searched.max(1) as f64,
    };
    // Being the only article of a law makes no word rare, and must not make it worthless.
    let scale =
        if searched > 1 { scale } else { Scale { worth: terms.all.iter().map(|it| it.weight).collect(), ..scale } };
    Ranking { hits: candidates.iter().map(|(candidate, weight)| candidate.hit(&scale, *weight)).collect(), searched }
}

fn is_searched(block: &Block, first_word: &str) -> bool {
    let is_preamble = block.kind == "preambulo" || ["exposicion", "preambulo", "informacion"].contains(&first_word);
    !is_preamble && block.kind != "firma" && !block.is_opening_note() && !block.ended_undated
}

/// Told by its title, since annexes are also of the kind `encabezado`, and some chapters are not.
fn division_level(block: &Block, first_word: &str) -> Option<usize> {
    let is_only_a_name = block.versions.iter().all(|version| version.paragraphs.len() <= DIVISION_PARAGRAPHS);
    DIVISIONS.iter().position(|division| *division == first_word).filter(|_| is_only_a_name)
}

fn raise(best: &mut f64, value: f64) {
    *best = best.max(value);
}

impl Presence {
    /// How far the article counts as one that has the term.
    fn share(self) -> f64 {
        self.heading.max(self.body).max(self.division / 2.0)
    }
}

impl<'a> Candidate<'a> {
    fn read(block: &'a Block, version: &'a Version, scanner: &mut Scanner, term_count: usize) -> Self {
        let (mut terms, mut mentions) = (vec![Presence::default(); term_count], Vec::new());
        let mut covered = Vec::new();
        let heading_length = scanner.scan(version.caption().unwrap_or_default(), |mention| {
            raise(&mut terms[mention.term].heading, mention.quality);
            covered.resize(covered.len().max(mention.positions.end), 0.0);
            for word in &mut covered[mention.positions] {
                raise(word, mention.quality);
            }
        });
        let mut length = 0;
        for (paragraph, text) in version.paragraphs.iter().enumerate() {
            length += scanner.scan(text, |mention| {
                raise(&mut terms[mention.term].body, mention.quality);
                terms[mention.term].count += mention.quality;
                mentions.push((mention.term, mention.quality, paragraph, mention.start));
            });
        }
        let focus = covered.iter().sum::<f64>() / heading_length.max(1) as f64;
        Self { block, version, terms, mentions, focus, length }
    }

    fn hit(&self, scale: &Scale, weight: f64) -> Hit<'a> {
        let damping = SATURATION * (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * self.length as f64 / scale.usual_length);
        let is_cited = |term: usize| {
            let Presence { heading, division, .. } = self.terms[term];
            scale.terms.all[term].is_topic && scale.is_a_heading[term] && heading + division <= 0.0
        };
        let worth = |term: usize| scale.worth[term] * if is_cited(term) { CITED_TOPIC } else { 1.0 };

        let (mut ideas, mut total) = (Vec::new(), 0.0);
        let mut best_of_idea = vec![0.0; scale.terms.ideas.len()];
        let mut implied = best_of_idea.clone();
        for (term, presence) in self.terms.iter().enumerate().filter(|(_, presence)| presence.share() > 0.0) {
            let Presence { heading, division, body, count } = *presence;
            let value = worth(term)
                * (heading * (IN_HEADING + FOR_THE_WHOLE_HEADING * self.focus)
                    + division * IN_DIVISION
                    + (body * count / (count + damping)).max(division * IMPLIED_BY_DIVISION));
            let idea = scale.terms.all[term].idea;
            total += value;
            raise(&mut best_of_idea[idea], value);
            raise(&mut implied[idea], worth(term) * division);
            ideas.extend((!is_cited(term)).then_some(idea));
        }
        let spot = |&(term, quality, paragraph, start): &(usize, f64, usize, usize)| Spot {
            paragraph,
            start,
            idea: scale.terms.all[term].idea,
            worth: worth(term) * quality,
        };
        let mut spots: Vec<Spot> = self.mentions.iter().map(spot).collect();
        let of_paragraph = |spots: &[Spot]| together(spots, implied.clone());
        let paragraphs = spots.chunk_by(|a, b| a.paragraph == b.paragraph).map(of_paragraph);
        let best_paragraph = paragraphs.fold(of_paragraph(&[]), f64::max);
        let of_ideas = (1.0 - RESTATED) * best_of_idea.iter().sum::<f64>() + RESTATED * total;
        // What the heading names is all through the article, and does not tell its sections apart.
        for (spot, _) in spots.iter_mut().zip(&self.mentions).filter(|(_, mention)| self.terms[mention.0].heading > 0.0)
        {
            spot.worth *= REPEATS_THE_HEADING;
        }
        let score = weight * (of_ideas + IN_BEST_PARAGRAPH * best_paragraph);
        Hit { block: self.block, version: self.version, score, ideas, spots }
    }
}

/// What some mentions are worth side by side: each idea counts once, and no less than in `best_of_idea`.
pub(super) fn together<'a>(spots: impl IntoIterator<Item = &'a Spot>, mut best_of_idea: Vec<f64>) -> f64 {
    for spot in spots {
        best_of_idea.resize(best_of_idea.len().max(spot.idea + 1), 0.0);
        raise(&mut best_of_idea[spot.idea], spot.worth);
    }
    best_of_idea.iter().sum()
}

//! The part of an article to show: a whole section for the best hit, and a sentence for the others.

use std::ops::Range;

use super::ranking::{Hit, Spot, together};
use crate::model::norm::Section;

/// In bytes. An article this short is given whole, since words alone often pick the exception for the rule.
const WHOLE_ARTICLE: usize = 2600;
/// Otherwise, a section is widened to the one that holds it while it stays this short.
const COMFORTABLE: usize = 1300;
/// Beyond this, even the narrowest section is cut, between paragraphs.
const LONGEST: usize = 5000;
/// A sentence is shown whole up to this length, and otherwise from a little before the mention.
const LONGEST_EXCERPT: usize = 330;
const LEAD: usize = 70;
/// The first paragraphs give the rule and later ones its exceptions, so a later one must be better by this factor.
const CLEARLY_BETTER: f64 = 1.15;

pub(super) struct Passage {
    pub(super) section: Section,
    pub(super) is_cut: bool,
}

pub(super) fn best_section(hit: &Hit) -> Passage {
    let (paragraphs, sections) = (&hit.version.paragraphs, hit.version.sections());
    let around = |at: usize| sections.iter().filter(move |section| section.paragraphs.contains(&at));
    // A letter goes on from the sentence that opens its list.
    let with_lead_in = |at: usize| {
        let lead_in = around(at).next_back().map(|section| &section.lead_in[..]).unwrap_or_default();
        together([at].iter().chain(lead_in).flat_map(|&at| spots_in(hit, at)), Vec::new())
    };
    let best = first_best(0..paragraphs.len(), with_lead_in).unwrap_or(0);
    let size = |range: Range<usize>| paragraphs[range].iter().map(String::len).sum::<usize>();
    let room = |section: &Section| if section.name.is_empty() { WHOLE_ARTICLE } else { COMFORTABLE };
    let fitting = around(best).find(|section| size(section.paragraphs.clone()) <= room(section));
    let mut section = fitting.or_else(|| around(best).next_back()).unwrap_or(&sections[0]).clone();
    let is_cut = size(section.paragraphs.clone()) > LONGEST && section.paragraphs.len() > 1;
    if is_cut {
        let Range { start, end } = section.paragraphs;
        let first = best.saturating_sub(1).max(start);
        section.lead_in.extend((first > start && !section.name.is_empty()).then_some(start));
        let least = (best + 2).min(end);
        section.paragraphs =
            first..(least..=end).take_while(|&end| size(first..end) <= COMFORTABLE).last().unwrap_or(least);
    }
    Passage { section, is_cut }
}

/// The best sentence of the best paragraph. If only the heading matches, the text's first.
pub(super) fn excerpt(hit: &Hit) -> Option<String> {
    let paragraphs = &hit.version.paragraphs;
    let best = first_best(0..paragraphs.len(), |at| together(spots_in(hit, at), Vec::new()))?;
    let (text, spots) = (&paragraphs[best], spots_in(hit, best));
    let within = |range: Range<usize>| together(spots.iter().filter(|it| range.contains(&it.start)), Vec::new());
    let sentence = first_best(sentences(text), within)?;
    let starts = spots.iter().map(|spot| spot.start).filter(|start| sentence.contains(start));
    let mention = first_best(starts, |start| within(start..start + LONGEST_EXCERPT - LEAD));
    Some(shortened(&text[sentence.clone()], mention.map_or(0, |start| start - sentence.start)))
}

fn spots_in<'a>(hit: &'a Hit, paragraph: usize) -> &'a [Spot] {
    let first = |of: usize| hit.spots.partition_point(|spot| spot.paragraph < of);
    &hit.spots[first(paragraph)..first(paragraph + 1)]
}

fn first_best<T: Clone>(items: impl IntoIterator<Item = T>, worth: impl Fn(T) -> f64) -> Option<T> {
    let scored = items.into_iter().map(|item| (worth(item.clone()), item));
    scored.reduce(|best, next| if next.0 > best.0 * CLEARLY_BETTER { next } else { best }).map(|best| best.1)
}

/// A short paragraph counts as one, and the "3." that opens a long one is no sentence.
fn sentences(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut start = 0;
    for (at, _) in text.match_indices(". ").filter(|_| text.len() > LONGEST_EXCERPT) {
        if at > start + LEAD && text[at + 2..].starts_with(char::is_uppercase) {
            found.push(start..at + 1);
            start = at + 2;
        }
    }
    found.push(start..text.len());
    found
}

/// Whole words only, with "…" where the sentence goes on.
fn shortened(text: &str, mention: usize) -> String {
    let space_before = |at: usize| text[..text.floor_char_boundary(at)].rfind([' ', '\n']);
    let wanted = mention.saturating_sub(LEAD).min(text.len().saturating_sub(LONGEST_EXCERPT));
    let start = space_before(wanted).map_or(0, |space| space + 1);
    let end = match wanted + LONGEST_EXCERPT {
        end if end >= text.len() => text.len(),
        end => space_before(end).filter(|&space| space > mention).unwrap_or(text.floor_char_boundary(end)),
    };
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    [dots(start > 0), &text[start..end].replace('\n', " "), dots(end < text.len())].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_sentence_is_cut_between_words_around_the_mention() {
        let filler = "ñandú ".repeat(60);
        let text = shortened(&format!("{filler}la fianza se devuelve {filler}"), filler.len());
        assert!(text.starts_with("…ñandú ") && text.contains("la fianza se devuelve") && text.ends_with(" ñandú…"));
    }

    #[test]
    fn a_short_one_is_whole() {
        assert_eq!(shortened("La indemnización será de 33 días.", 20), "La indemnización será de 33 días.");
    }
}

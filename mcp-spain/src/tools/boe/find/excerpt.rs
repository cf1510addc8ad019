//! The passage of an article that says most about a subject.

use super::ranking::weight;
use super::subject::{MOST_TERMS, Mention, Subject};

/// In bytes, before and after the mention that an excerpt is built around.
const LEAD: usize = 70;
const LENGTH: usize = 230;

/// The best part of the best paragraph. If only the heading matches, the text's first words.
pub(super) fn excerpt(subject: &Subject, rarity: &[f64], paragraphs: &[String]) -> Option<String> {
    let (mut best_worth, mut best) = (0.0, (0, 0));
    let mut mentions: Vec<Mention> = Vec::new();
    for (index, paragraph) in paragraphs.iter().enumerate() {
        mentions.clear();
        subject.scan(paragraph, |mention| mentions.push(mention));
        for (at, first) in mentions.iter().enumerate() {
            let mut seen = [0.0_f64; MOST_TERMS];
            for mention in mentions[at..].iter().take_while(|it| it.place.start < first.place.start + LENGTH - LEAD) {
                seen[mention.term] = seen[mention.term].max(weight(mention));
            }
            let worth: f64 = seen.iter().zip(rarity).map(|(seen, rarity)| seen * rarity).sum();
            if worth > best_worth {
                (best_worth, best) = (worth, (index, first.place.start));
            }
        }
    }
    Some(around(paragraphs.get(best.0)?, best.1))
}

/// Whole words only, with "…" where the paragraph goes on.
fn around(text: &str, mention: usize) -> String {
    let space_before = |at: usize| text[..text.floor_char_boundary(at)].rfind([' ', '\n']);
    let start = mention.checked_sub(LEAD).and_then(space_before).map_or(0, |space| space + 1);
    let end = match start + LENGTH {
        end if end >= text.len() => text.len(),
        end => space_before(end).filter(|&space| space > mention).unwrap_or(text.floor_char_boundary(end)),
    };
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    [dots(start > 0), &text[start..end].replace('\n', " "), dots(end < text.len())].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn best(query: &str, paragraphs: &[&str]) -> String {
        let paragraphs: Vec<_> = paragraphs.iter().map(ToString::to_string).collect();
        excerpt(&Subject::parse(query).unwrap(), &[1.0; MOST_TERMS], &paragraphs).unwrap()
    }

    #[test]
    fn the_passage_with_most_of_the_words_is_cut_between_words() {
        let long = format!("{0}la fianza se devuelve {0}", "ñandú ".repeat(60));
        let text = best("devuelve fianza", &["Habrá fianza.", &long]);
        assert!(text.starts_with("…ñandú ") && text.contains("la fianza se devuelve") && text.ends_with(" ñandú…"));
    }

    #[test]
    fn with_no_mention_it_is_the_start() {
        assert_eq!(best("fianza", &["Será de un mes.", "O de dos."]), "Será de un mes.");
    }
}

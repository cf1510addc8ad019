//! The answer to a search by words.

use mcp_common::{Answer, Table, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::answer::{Report, named, warning};
use super::meaning::namesake;
use super::search::{Hit, search};
use super::vocabulary::Vocabulary;
use crate::sources::cnae::{Tables, Version};

const NAMED_IN_SUMMARY: usize = 3;
/// In words.
const LONGEST_MISSPELT: usize = 3;

#[derive(Serialize, JsonSchema)]
pub(super) struct Match {
    code: String,
    title: String,
    /// "trade" for an everyday name of the activity, or "title".
    matched_by: &'static str,
    in_other_version: String,
    /// Whether the same code means something else in the other version.
    changed_meaning: bool,
}

pub(super) fn find(tables: &Tables, vocabulary: &Vocabulary, version: Version, query: &str) -> Answer<Report> {
    let hits = search(tables, vocabulary, version, query);
    let Some(best) = hits.first().filter(|best| best.is_convincing()) else {
        let near = vocabulary.suggestions(tables, version, query);
        // In a sentence, an unknown word is more often a rare one than a slip.
        let advice = match &near[..] {
            [word] if query.split_whitespace().count() <= LONGEST_MISSPELT => format!("Did you mean \"{word}\"?"),
            _ => "Name the trade in Spanish, or say what is made, sold or done.".to_owned(),
        };
        let stray =
            hits.first().map(|hit| format!("Only {} is in a class's name, which is too little.", quoted(&hit.matched)));
        let summary = format!("No class of {version} matches \"{query}\". {advice}");
        return Answer::new(summary, Report::of_matches(version, Table::default())).notes(stray);
    };

    let is_tied = |hit: &&Hit| hit.standing() == best.standing() && hit.score >= best.score;
    let tied: Vec<String> = hits.iter().take_while(is_tied).map(|hit| named(hit.class)).collect();
    let mut sentences = vec![match tied.len() {
        1 => format!("The best match for \"{query}\" in {version} is {}.", named(best.class)),
        2..=NAMED_IN_SUMMARY => format!("In {version}, \"{query}\" matches {} equally well.", text::list(&tied)),
        many => format!("{many} classes of {version} match \"{query}\" equally well. Add what is made, sold or done."),
    }];
    if !best.unmatched.is_empty() {
        // The words that were left out may be the ones that matter.
        let covers_the_rest = |hit: &&Hit| hit.is_trade && best.unmatched.iter().any(|word| hit.matched.contains(word));
        let rival = hits.iter().find(covers_the_rest).map(|hit| format!(", which may point to {}", named(hit.class)));
        sentences.push(format!("The match does not rest on {}{}.", quoted(&best.unmatched), rival.unwrap_or_default()));
    }
    if tied.len() <= NAMED_IN_SUMMARY {
        sentences.extend(
            hits[..tied.len()].iter().filter_map(|hit| namesake(tables, hit.class)).map(|other| warning(&other)),
        );
    }

    let mut notes: Vec<String> = hits.iter().find_map(|hit| hit.note).map(str::to_owned).into_iter().collect();
    if hits.iter().any(|hit| hit.is_trade) {
        notes.push("Matches by trade come from this server's list of everyday names, not from INE.".to_owned());
    }
    let matches = hits.iter().map(|hit| row(tables, hit)).collect();
    Answer::new(sentences.join(" "), Report::of_matches(version, matches)).notes(notes)
}

fn quoted(words: &[String]) -> String {
    text::list(words.iter().map(|word| format!("\"{word}\"")))
}

fn row(tables: &Tables, hit: &Hit) -> Match {
    Match {
        code: hit.class.code.clone(),
        title: hit.class.title.clone(),
        matched_by: if hit.is_trade { "trade" } else { "title" },
        in_other_version: format!("{} {}", hit.class.version.other(), text::list(&hit.class.equivalents)),
        changed_meaning: namesake(tables, hit.class).is_some(),
    }
}

//! The answer to a search by words.

use mcp_common::{Answer, Table, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::answer::{Report, named, warning};
use super::meaning::namesake;
use super::search::{Hit, Vocabulary, search};
use crate::sources::cnae::{Tables, Version};

const NAMED_IN_SUMMARY: usize = 3;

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
    let suggestion = |words: &str| {
        let near = vocabulary.suggestions(tables, version, words);
        (!near.is_empty()).then(|| format!("Did you mean \"{}\"?", near.join(" ")))
    };
    let Some(best) = hits.first() else {
        let advice = suggestion(query).unwrap_or_else(|| "Say in Spanish what is made, sold or done.".to_owned());
        let summary = format!("No class of {version} matches \"{query}\". {advice}");
        return Answer::new(summary, Report::of_matches(version, Table::default()));
    };

    let is_tied = |hit: &&Hit| hit.unmatched.len() == best.unmatched.len() && hit.score >= best.score;
    let tied: Vec<String> = hits.iter().take_while(is_tied).map(|hit| named(hit.class)).collect();
    let mut sentences = Vec::new();
    if !best.unmatched.is_empty() {
        let unmatched = best.unmatched.join(" ");
        sentences.push(format!("No class matches every word, so this leaves out \"{unmatched}\"."));
        sentences.extend(suggestion(&unmatched));
    }
    // The words that were left out may be the ones that matter.
    let covers_the_rest = |hit: &&Hit| best.unmatched.iter().any(|word| !hit.unmatched.contains(word));
    let rival = hits.iter().filter(covers_the_rest).min_by_key(|hit| !hit.is_trade);
    sentences.push(match tied.len() {
        1 if !best.unmatched.is_empty() => {
            let rival = rival.map(|hit| format!(" The words left out point to {}.", named(hit.class)));
            format!("The other words match {} in {version}.{}", named(best.class), rival.unwrap_or_default())
        }
        1 => format!("The best match for \"{query}\" in {version} is {}.", named(best.class)),
        2..=NAMED_IN_SUMMARY => format!("In {version}, \"{query}\" matches {} equally well.", text::list(&tied)),
        many => format!("{many} classes of {version} match \"{query}\" equally well. Add what is made, sold or done."),
    });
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

fn row(tables: &Tables, hit: &Hit) -> Match {
    Match {
        code: hit.class.code.clone(),
        title: hit.class.title.clone(),
        matched_by: if hit.is_trade { "trade" } else { "title" },
        in_other_version: format!("{} {}", hit.class.version.other(), text::list(&hit.class.equivalents)),
        changed_meaning: namesake(tables, hit.class).is_some(),
    }
}

//! Ranks the classes of one version by the words of a query.

use std::collections::{BTreeMap, BTreeSet};

use mcp_common::text;
use serde::Deserialize;

use crate::model::data_file::DataFile;
use crate::model::stem::{content_words, stem, uninflected};
use crate::sources::cnae::{Activity, Tables, Version};

pub(super) static VOCABULARY: DataFile<Vocabulary> =
    DataFile::new("cnae-words.toml", include_str!("../../../data/cnae-words.toml"));

/// What a word of the query is worth, by where it is found.
const AS_TRADE: f64 = 4.0;
const IN_TITLE: f64 = 1.5;
const AS_SYNONYM: f64 = 1.2;
const AS_RELATIVE: f64 = 1.0;
const IN_PARENT: f64 = 0.4;

/// Everyday words, which the formal titles lack.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Vocabulary {
    ignored: String,
    trades: Vec<Trade>,
    synonyms: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Trade {
    in_2025: String,
    in_2009: String,
    names: String,
    #[serde(default)]
    note: Option<String>,
}

impl Trade {
    fn code(&self, version: Version) -> &str {
        match version {
            Version::Of2009 => &self.in_2009,
            Version::Of2025 => &self.in_2025,
        }
    }
}

pub(super) struct Hit<'a> {
    pub(super) class: &'a Activity,
    pub(super) is_trade: bool,
    /// The words of the query that nothing about this class matches.
    pub(super) unmatched: Vec<String>,
    pub(super) note: Option<&'a str>,
    pub(super) score: f64,
}

/// A word of the query.
struct Term {
    word: String,
    /// Each is the stems that together stand for it.
    synonyms: Vec<Vec<String>>,
}

impl Term {
    fn score_in(&self, title: &[String]) -> f64 {
        let has = |root: &str| title.iter().any(|word| word.starts_with(root) && stem(word) == root);
        let is_related = has(stem(&self.word));
        if is_related && title.iter().any(|word| uninflected(word) == uninflected(&self.word)) {
            IN_TITLE
        } else if self.synonyms.iter().any(|stems| stems.iter().all(|root| has(root))) {
            AS_SYNONYM
        } else if is_related {
            AS_RELATIVE
        } else {
            0.0
        }
    }
}

impl Vocabulary {
    fn terms(&self, query: &str) -> Vec<Term> {
        let (mut words, ignored) = (content_words(query), content_words(&self.ignored));
        let is_ignored = |word: &String| ignored.iter().any(|filler| uninflected(filler) == uninflected(word));
        if !words.iter().all(is_ignored) {
            words.retain(|word| !is_ignored(word));
        }
        let mut seen = BTreeSet::new();
        words.retain(|word| seen.insert(uninflected(word).to_owned()));
        words.into_iter().map(|word| Term { synonyms: self.synonyms_of(&word), word }).collect()
    }

    fn synonyms_of(&self, word: &str) -> Vec<Vec<String>> {
        let lists = |typed: &str| content_words(typed).iter().any(|listed| uninflected(listed) == uninflected(word));
        let phrases = self.synonyms.iter().filter(|(typed, _)| lists(typed)).flat_map(|(_, formal)| formal.split(','));
        phrases.map(|phrase| content_words(phrase).iter().map(|word| stem(word).to_owned()).collect()).collect()
    }

    /// Each trade that has a name whose words are all in the query, with the places of those words.
    fn trades_named(&self, terms: &[Term]) -> Vec<(&Trade, Vec<usize>)> {
        let place = |word: &String| terms.iter().position(|term| uninflected(&term.word) == uninflected(word));
        let names = self.trades.iter().flat_map(|trade| trade.names.split(',').map(move |name| (trade, name)));
        names
            .filter_map(|(trade, name)| Some((trade, content_words(name).iter().map(place).collect::<Option<_>>()?)))
            .collect()
    }

    /// Known words that a word of `query` may be a misspelling of.
    pub(super) fn suggestions(&self, tables: &Tables, version: Version, query: &str) -> Vec<String> {
        let titles = tables.all(version).map(|activity| &activity.title);
        let known: BTreeSet<String> =
            titles.chain(self.trades.iter().map(|trade| &trade.names)).flat_map(|text| content_words(text)).collect();
        let nearest = |word: &String| text::near_misses(word, known.iter().map(String::as_str)).first().copied();
        content_words(query)
            .iter()
            .filter(|word| !known.contains(*word))
            .filter_map(nearest)
            .map(str::to_owned)
            .collect()
    }
}

/// The classes that match the most words, and those of any trade that the query names, best first.
pub(super) fn search<'a>(
    tables: &'a Tables,
    vocabulary: &'a Vocabulary,
    version: Version,
    query: &str,
) -> Vec<Hit<'a>> {
    let terms = vocabulary.terms(query);
    let trades = vocabulary.trades_named(&terms);
    let in_titles: BTreeMap<&str, Vec<f64>> = tables
        .all(version)
        .map(|activity| {
            let title = included_words(&activity.title);
            (activity.code.as_str(), terms.iter().map(|term| term.score_in(&title)).collect())
        })
        .collect();
    let rarity: Vec<f64> = (0..terms.len())
        .map(|at| in_titles.values().filter(|worths| worths[at] > 0.0).count())
        .map(|titles| (1.0 + in_titles.len() as f64 / (titles + 1) as f64).ln())
        .collect();

    let hit = |class: &'a Activity| {
        let own_trades: Vec<_> = trades.iter().filter(|(trade, _)| trade.code(version) == class.code).collect();
        let worth = |at: usize| {
            let is_named = own_trades.iter().any(|(_, places)| places.contains(&at));
            let in_parent = tables.parents(class).any(|parent| in_titles[parent.code.as_str()][at] > 0.0);
            let in_title = in_titles[class.code.as_str()][at].max(IN_PARENT * f64::from(in_parent));
            if is_named { AS_TRADE } else { in_title }
        };
        Hit {
            class,
            is_trade: !own_trades.is_empty(),
            unmatched: (0..terms.len()).filter(|&at| worth(at) <= 0.0).map(|at| terms[at].word.clone()).collect(),
            note: own_trades.iter().find_map(|(trade, _)| trade.note.as_deref()),
            score: (0..terms.len()).map(|at| worth(at) * rarity[at]).sum(),
        }
    };
    let mut hits: Vec<Hit> = tables
        .all(version)
        .filter(|activity| activity.code.len() == 4)
        .map(hit)
        .filter(|hit| hit.score > 0.0)
        .collect();
    hits.sort_by(|a, b| a.unmatched.len().cmp(&b.unmatched.len()).then(b.score.total_cmp(&a.score)));
    if let Some((fewest_unmatched, best_score)) = hits.first().map(|best| (best.unmatched.len(), best.score)) {
        hits.retain(|hit| hit.is_trade || (hit.unmatched.len() == fewest_unmatched && hit.score >= best_score * 0.3));
    }
    hits
}

/// A title's words up to what it excludes.
fn included_words(title: &str) -> Vec<String> {
    content_words(title).into_iter().take_while(|word| word != "excepto").collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(version: Version, query: &str) -> Vec<String> {
        let tables = Tables::of(&[
            "6201|Programación informática|6210|Programación informática",
            "6020|Programación de radio|6020|Programación de radio",
            "4771|Comercio al por menor de prendas de vestir|4771|Comercio al por menor de prendas de vestir",
            "4642|Comercio al por mayor de prendas de vestir|4642|Comercio al por mayor de prendas de vestir",
            "0230|Recogida de setas, excepto trufas|0230|Recogida de setas, excepto trufas",
        ]);
        search(&tables, VOCABULARY.load().unwrap(), version, query).iter().map(|hit| hit.class.code.clone()).collect()
    }

    #[test]
    fn a_trade_is_found_in_either_version() {
        assert_eq!(found(Version::Of2025, "Soy PROGRAMADORA autónoma"), ["6210"]);
        assert_eq!(found(Version::Of2009, "programadores"), ["6201"]);
    }

    #[test]
    fn everyday_words_stand_for_formal_ones() {
        assert_eq!(found(Version::Of2025, "mayorista de ropa")[0], "4642");
        assert_eq!(found(Version::Of2025, "tienda online de ropa")[0], "4771");
    }

    #[test]
    fn what_a_title_excludes_does_not_match() {
        assert_eq!(found(Version::Of2025, "seta"), ["0230"]);
        assert!(found(Version::Of2025, "trufas").is_empty());
    }

    #[test]
    fn every_name_of_a_trade_can_be_found() {
        let vocabulary = VOCABULARY.load().unwrap();
        for trade in &vocabulary.trades {
            for name in trade.names.split(',') {
                let terms = vocabulary.terms(name);
                assert!(!terms.is_empty() && terms.len() == content_words(name).len(), "{name} has an ignored word");
            }
        }
    }
}

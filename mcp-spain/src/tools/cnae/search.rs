//! Ranks the classes of one version by the words of a query.

use std::collections::BTreeMap;

use super::vocabulary::{Term, Vocabulary, content_words};
use crate::model::stem::{Kinship, Word};
use crate::model::words::same_noun;
use crate::sources::cnae::{Activity, Tables, Version};

/// What a word of the query is worth, by where it is found.
const AS_TRADE: f64 = 4.0;
const IN_TITLE: f64 = 1.5;
const AS_SYNONYM: f64 = 1.2;
const AS_RELATIVE: f64 = 1.0;
const IN_PARENT: f64 = 0.4;

pub(super) struct Hit<'a> {
    pub(super) class: &'a Activity,
    pub(super) is_trade: bool,
    /// The words of the query that something about this class matches, and the others.
    pub(super) matched: Vec<String>,
    pub(super) unmatched: Vec<String>,
    has_the_head: bool,
    pub(super) note: Option<&'a str>,
    pub(super) score: f64,
}

impl Hit<'_> {
    /// Whether it rests on more than a stray word.
    pub(super) fn is_convincing(&self) -> bool {
        let has_most = self.matched.len() > self.unmatched.len();
        if self.is_trade { self.has_the_head || has_most } else { self.has_the_head && has_most }
    }

    /// Lowest first. Hits of one standing differ only by their score.
    pub(super) fn standing(&self) -> (bool, bool, usize) {
        (!self.is_convincing(), !self.has_the_head, self.unmatched.len())
    }
}

fn score_in(term: &Term, title: &[String]) -> f64 {
    let has = |word: &Word| {
        title.iter().any(|other| same_noun(&word.text, other) || word.kinship(other) >= Some(Kinship::SameStem))
    };
    if term.is_filler {
        0.0
    } else if title.iter().any(|word| same_noun(word, &term.word.text)) {
        IN_TITLE
    } else if term.synonyms.iter().any(|words| words.iter().all(has)) {
        AS_SYNONYM
    } else if has(&term.word) {
        AS_RELATIVE
    } else {
        0.0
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
    let typed: Vec<String> = terms.iter().map(|term| term.shown(query)).collect();
    let trades = vocabulary.trades_named(&terms);
    let in_titles: BTreeMap<&str, Vec<f64>> = tables
        .all(version)
        .map(|activity| {
            let title = included_words(&activity.title);
            (activity.code.as_str(), terms.iter().map(|term| score_in(term, &title)).collect())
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
        let telling = || (0..terms.len()).filter(|&at| !terms[at].is_filler);
        let shown = |is_matched: bool| {
            telling().filter(|&at| (worth(at) > 0.0) == is_matched).map(|at| typed[at].clone()).collect()
        };
        Hit {
            class,
            is_trade: !own_trades.is_empty(),
            matched: shown(true),
            unmatched: shown(false),
            has_the_head: telling().any(|at| terms[at].is_head && worth(at) > 0.0),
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
    hits.sort_by(|a, b| a.standing().cmp(&b.standing()).then(b.score.total_cmp(&a.score)));
    if let Some((standing, best_score)) = hits.first().map(|best| (best.standing(), best.score)) {
        hits.retain(|hit| hit.is_trade || (hit.standing() == standing && hit.score >= best_score * 0.3));
    }
    hits
}

/// A title's words up to what it excludes.
fn included_words(title: &str) -> Vec<String> {
    content_words(title).into_iter().take_while(|word| word != "excepto").collect()
}

#[cfg(test)]
mod tests {
    use super::super::vocabulary::VOCABULARY;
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
    fn a_word_is_quoted_as_it_was_typed() {
        let query = "Uñas y PESTAÑAS de lámina";
        let shown: Vec<_> = VOCABULARY.load().unwrap().terms(query).iter().map(|term| term.shown(query)).collect();
        assert_eq!(shown, ["uñas", "pestañas", "lámina"]);
    }

    #[test]
    fn what_a_title_excludes_does_not_match() {
        assert_eq!(found(Version::Of2025, "seta"), ["0230"]);
        assert!(found(Version::Of2025, "trufas").is_empty());
    }
}

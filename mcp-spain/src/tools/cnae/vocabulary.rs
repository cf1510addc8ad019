//! Everyday words, which the formal titles lack, and a query as read with them.

use std::collections::{BTreeMap, BTreeSet};

use mcp_common::text;
use serde::Deserialize;

use crate::model::data_file::DataFile;
use crate::model::stem::Word;
use crate::model::words::{is_stop_word, same_noun, words};
use crate::sources::cnae::{Tables, Version};

pub(super) static VOCABULARY: DataFile<Vocabulary> =
    DataFile::new("cnae-words.toml", include_str!("../../../data/cnae-words.toml"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Vocabulary {
    fillers: String,
    not_verbs: String,
    trades: Vec<Trade>,
    synonyms: BTreeMap<String, String>,
}

#[derive(Deserialize)]
pub(super) struct Trade {
    in_2025: String,
    in_2009: String,
    names: Names,
    #[serde(default)]
    pub(super) note: Option<String>,
}

/// Each name is some words in any order, and each of those is a choice of several.
#[derive(Deserialize)]
#[serde(from = "String")]
struct Names(Vec<Vec<Vec<String>>>);

impl From<String> for Names {
    fn from(text: String) -> Self {
        let name = |name: &str| name.split(' ').map(content_words).filter(|choice| !choice.is_empty()).collect();
        Self(text.split(',').map(name).collect())
    }
}

/// A word of the query.
pub(super) struct Term {
    pub(super) word: Word,
    /// "Me dedico", "a domicilio": it may complete a trade's name, and otherwise says nothing.
    pub(super) is_filler: bool,
    /// It says what is done. The other words often say only where, or for whom.
    pub(super) is_head: bool,
    /// Each is the words that together stand for it in a title.
    pub(super) synonyms: Vec<Vec<Word>>,
    may_be_a_verb: bool,
}

/// The folded words that say what an activity is.
pub(super) fn content_words(text: &str) -> Vec<String> {
    // Folded, "uñas" would be the article "unas".
    let mut words = words(&text.to_lowercase().replace("uñas", "unyas"));
    for at in 0..words.len() {
        let precedes_a_noun = words.get(at + 1).is_some_and(|next| !is_stop_word(next) && next != "postizas");
        if words[at] == "unas" && !precedes_a_noun {
            "unyas".clone_into(&mut words[at]);
        }
    }
    let says_nothing = |word: &str| ["ncop", "su", "sus", "unos", "unas"].contains(&word);
    words.retain(|word| word.len() > 1 && !is_stop_word(word) && !says_nothing(word));
    words
}

/// The first telling word, what follows "soy", "podo" in "riego y podo", and "ovejas" in "tengo un rebaño de ovejas".
fn mark_heads(terms: &mut [Term], typed: &[String]) {
    let Some(first) = terms.iter().position(|term| !term.is_filler) else { return };
    let after_being = typed.windows(2).filter(|pair| pair[0] == "soy" || pair[0] == "somos").map(|pair| &pair[1]);
    let goes_on = |link: &str| link == "y" || link == "de" && first > 0;
    let linked = typed.windows(3).filter(|it| it[0] == terms[first].word.text && goes_on(&it[1])).map(|it| &it[2]);
    let heads: Vec<_> = after_being.chain(linked).collect();
    for (at, term) in terms.iter_mut().enumerate() {
        term.is_head = at == first || !term.is_filler && heads.contains(&&term.word.text);
    }
}

impl Trade {
    pub(super) fn code(&self, version: Version) -> &str {
        match version {
            Version::Of2009 => &self.in_2009,
            Version::Of2025 => &self.in_2025,
        }
    }
}

impl Term {
    /// As it is spelt in `query`, with its accents.
    pub(super) fn shown(&self, query: &str) -> String {
        let plain = self.word.text.replace("unyas", "unas");
        let typed = query.split(|c: char| !c.is_alphanumeric()).rfind(|typed| text::fold(typed) == plain);
        typed.map_or(plain, str::to_lowercase)
    }

    fn says(&self, listed: &str) -> bool {
        same_noun(&self.word.text, listed) || self.may_be_a_verb && self.word.is_form_of(listed)
    }

    fn is_in(&self, list: &str) -> bool {
        content_words(list).iter().any(|listed| self.says(listed))
    }
}

impl Vocabulary {
    pub(super) fn terms(&self, query: &str) -> Vec<Term> {
        let (mut terms, nouns) = (Vec::<Term>::new(), content_words(&self.not_verbs));
        for text in content_words(query) {
            if terms.iter().any(|term| same_noun(&term.word.text, &text)) {
                continue;
            }
            let may_be_a_verb = !nouns.contains(&text);
            let mut term =
                Term { word: Word::new(&text), is_filler: false, is_head: false, synonyms: Vec::new(), may_be_a_verb };
            term.is_filler = term.is_in(&self.fillers);
            let phrases = self.synonyms.iter().filter(|(typed, _)| term.is_in(typed)).flat_map(|it| it.1.split(','));
            term.synonyms = phrases.map(|it| content_words(it).iter().map(|word| Word::new(word)).collect()).collect();
            terms.push(term);
        }
        if terms.iter().all(|term| term.is_filler) {
            for term in &mut terms {
                term.is_filler = false;
            }
        }
        mark_heads(&mut terms, &words(query));
        terms
    }

    /// Each trade that has a name whose words are all in the query, with the places of those words.
    pub(super) fn trades_named(&self, terms: &[Term]) -> Vec<(&Trade, Vec<usize>)> {
        let place = |choice: &Vec<String>| terms.iter().position(|term| choice.iter().any(|word| term.says(word)));
        let places = |name: &Vec<Vec<String>>| name.iter().map(place).collect::<Option<Vec<_>>>();
        let names = self.trades.iter().flat_map(|trade| trade.names.0.iter().map(move |name| (trade, name)));
        names.filter_map(|(trade, name)| Some((trade, places(name)?))).collect()
    }

    /// Known words that a word of `query` may be a misspelling of.
    pub(super) fn suggestions(&self, tables: &Tables, version: Version, query: &str) -> Vec<String> {
        let titles = tables.all(version).flat_map(|activity| content_words(&activity.title));
        let names = self.trades.iter().flat_map(|trade| trade.names.0.iter().flatten().flatten().cloned());
        let known: BTreeSet<String> = titles.chain(names).collect();
        let is_unknown = |term: &&Term| !term.is_filler && !known.iter().any(|word| term.says(word));
        let nearest =
            |term: &Term| text::near_misses(&term.word.text, known.iter().map(String::as_str)).first().copied();
        self.terms(query).iter().filter(is_unknown).filter_map(nearest).map(str::to_owned).collect()
    }
}

//! The laws that resolve with no search.

use std::sync::LazyLock;

use mcp_common::text::near_misses;

use super::eli::Eli;
use crate::model::words::{is_stop_word, words};

pub(crate) const DATA: &str = include_str!("../../../data/well-known-laws.txt");

const GENERIC_WORDS: [&str; 8] = ["ley", "organica", "texto", "refundido", "the", "spanish", "act", "law"];

pub(crate) static LAWS: LazyLock<Vec<KnownLaw>> =
    LazyLock::new(|| DATA.lines().filter(|line| !line.starts_with('#')).filter_map(KnownLaw::parse).collect());

#[derive(Debug)]
pub(crate) struct KnownLaw {
    pub(crate) id: &'static str,
    pub(crate) eli: Eli,
    pub(crate) names: Vec<&'static str>,
    replaced_by: Vec<&'static str>,
}

impl KnownLaw {
    fn parse(line: &'static str) -> Option<Self> {
        let mut columns = line.split('|').map(str::trim);
        let id = columns.next()?;
        let eli = Eli::in_link(&format!("eli/es/{}", columns.next()?))?;
        let names = columns.next()?.split("; ").collect();
        Some(Self { id, eli, names, replaced_by: columns.flat_map(|ids| ids.split("; ")).collect() })
    }

    pub(crate) fn all() -> &'static [Self] {
        &LAWS
    }

    pub(crate) fn with_id(id: &str) -> Option<&'static Self> {
        LAWS.iter().find(|law| law.id == id)
    }

    pub(crate) fn named(text: &str) -> Option<&'static Self> {
        let key = significant_words(text).concat();
        // A citation is no name: its rank would be lost among the words that do not count.
        let is_it = |law: &Self, name: &str| {
            significant_words(name).concat() == key && law.eli.citation().as_deref() != Some(name)
        };
        LAWS.iter().find(|law| law.names.iter().any(|name| is_it(law, name)))
    }

    /// The laws with a name that holds all the words of `text`, or is nearly `text`.
    pub(crate) fn resembling(text: &str) -> Vec<&'static Self> {
        let typed = significant_words(text);
        let misspelt = near_misses(text, LAWS.iter().flat_map(|law| law.names.iter().copied()));
        let resembles = |name: &&str| {
            let name_words = significant_words(name);
            misspelt.contains(name) || (!typed.is_empty() && typed.iter().all(|word| name_words.contains(word)))
        };
        LAWS.iter().filter(|law| law.names.iter().any(resembles)).collect()
    }

    pub(crate) fn successor(&self) -> Option<&'static Self> {
        Self::with_id(self.replaced_by.first()?)
    }

    pub(crate) fn predecessor(&self) -> Option<&'static Self> {
        LAWS.iter().find(|law| law.replaced_by.contains(&self.id))
    }

    pub(crate) fn short_name(&self) -> &'static str {
        self.names.first().copied().unwrap_or(self.id)
    }

    /// Its longer names, its citation and its id.
    pub(crate) fn other_names(&self) -> Vec<String> {
        let names = self.names.iter().skip(1).chain([&self.id]).map(|name| (*name).to_owned());
        names.chain(self.eli.citation()).collect()
    }

    /// "LAU (Ley 29/1994)".
    pub(crate) fn label(&self) -> String {
        let name = self.short_name();
        match self.eli.citation() {
            Some(citation) if citation != name => format!("{name} ({citation})"),
            _ => name.to_owned(),
        }
    }
}

fn significant_words(name: &str) -> Vec<String> {
    let mut words = words(name);
    words.retain(|word| !is_stop_word(word) && !GENERIC_WORDS.contains(&word.as_str()));
    words
}

//! Stemming of Spanish words, for the searches of activities, articles and statistics.

use super::words::{is_stop_word, words};

/// Endings that make a trade, a shop or an action of a root, less their own final vowel. Longest first.
const SUFFIXES: [&str; 13] =
    ["amient", "imient", "acion", "ador", "edor", "idor", "ant", "eri", "ist", "ar", "er", "or", "ur"];
const SHORTEST_ROOT: usize = 4;
/// Taken off a word to find its [`family_prefix`]. Longest first.
const ENDINGS: [&str; 19] = [
    "amientos", "imientos", "amiento", "imiento", "aciones", "acion", "ados", "adas", "ado", "ada", "ar", "er", "ir",
    "as", "es", "os", "a", "e", "o",
];
/// A shorter prefix would match unrelated words.
const SHORTEST_PREFIX: usize = 5;
const SHARED_START: usize = 7;

/// The folded words that say what an activity is.
pub(crate) fn content_words(text: &str) -> Vec<String> {
    let says_nothing = |word: &str| word.len() < 2 || is_stop_word(word) || ["ncop", "su", "sus"].contains(&word);
    words(text).into_iter().filter(|word| !says_nothing(word)).collect()
}

/// Without number and gender: "abogadas" and "abogado" give "abogad".
pub(crate) fn uninflected(word: &str) -> &str {
    fn without<'a>(word: &'a str, endings: &[char]) -> &'a str {
        word.strip_suffix(endings).filter(|rest| rest.len() >= 3).unwrap_or(word)
    }
    let singular = if word.ends_with("us") { word } else { without(word, &['s']) };
    without(singular, &['a', 'e', 'o'])
}

/// "Programadora", "programación" and "programas" give "program".
pub(crate) fn stem(word: &str) -> &str {
    let word = uninflected(word);
    SUFFIXES
        .iter()
        .find_map(|suffix| word.strip_suffix(suffix).filter(|root| root.len() >= SHORTEST_ROOT))
        .unwrap_or(word)
}

/// What the words of its family start with: "ampli" for "ampliado". Unlike [`stem`], it takes off the endings of verbs.
pub(crate) fn family_prefix(word: &str) -> Option<&str> {
    let stems = ENDINGS.iter().filter_map(|ending| word.strip_suffix(ending));
    let is_stem = |stem: &&str| stem.len() >= SHORTEST_PREFIX && !stem.starts_with(|c: char| c.is_ascii_digit());
    stems.chain([word]).find(is_stem)
}

/// Whether two long words start alike, as "provincia" and "provinciales" do.
pub(crate) fn start_alike(a: &str, b: &str) -> bool {
    a.len() >= SHARED_START && a.get(..SHARED_START) == b.get(..SHARED_START)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relatives_share_a_stem_and_strangers_do_not() {
        let relatives = [
            ("programadora", "programacion"),
            ("fontanero", "fontaneria"),
            ("bar", "bares"),
            ("autobus", "autobuses"),
            ("reparar", "reparaciones"),
        ];
        for (a, b) in relatives {
            assert_eq!(stem(a), stem(b));
        }
        for (a, b) in [("bar", "barco"), ("bar", "barberia"), ("reparto", "reparacion"), ("motor", "moto")] {
            assert_ne!(stem(a), stem(b));
        }
    }
}

//! Finding a driver or a Grand Prix by a name as people type it.

use mcp_common::text;

/// Words that say nothing of which one is meant.
const FILLER: &[&str] = &[
    "the",
    "of",
    "de",
    "di",
    "grand",
    "prix",
    "grandprix",
    "gp",
    "gran",
    "premio",
    "f1",
    "circuit",
    "circuito",
    "autodromo",
    "international",
    "street",
    "car",
    "no",
    "jr",
];

/// The words of a name, without case, accents, punctuation or filler.
pub(crate) fn words(name: &str) -> Vec<String> {
    let mut words = text::words(name);
    if let Some(at) = words.windows(2).position(|pair| pair == ["formula", "1"] || pair == ["formula", "one"]) {
        words.drain(at..at + 2);
    }
    words.retain(|word| !FILLER.contains(&word.as_str()));
    words
}

/// Whether two names differ only in spelling and spacing, as "U.S.A." and "usa" do.
pub(crate) fn same(one: &str, other: &str) -> bool {
    spell_alike(&words(one), &words(other))
}

fn spell_alike(one: &[String], other: &[String]) -> bool {
    one.iter().flat_map(|word| word.bytes()).eq(other.iter().flat_map(|word| word.bytes()))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    WholeName,
    /// Every word asked for is in one name or another: "Monza, Italy".
    Words,
    /// Every word starts one: "M Verst".
    Prefixes,
    /// One typo in a long word.
    Misspelt,
}

/// A word shorter than this is too often one letter from another name.
const SHORTEST_MISSPELT: usize = 6;

/// Most names lack the letters, which shows without splitting them into words.
fn is_whole_name(asked: &[String], name: &str) -> bool {
    let mut letters = name.bytes();
    let has_letters =
        asked.iter().flat_map(|word| word.bytes()).all(|asked| letters.any(|own| own.eq_ignore_ascii_case(&asked)));
    (has_letters || !name.is_ascii()) && spell_alike(&words(name), asked)
}

fn partial_fit(asked: &[String], names: &[&str]) -> Option<Fit> {
    let names: Vec<_> = names.iter().map(|name| words(name)).collect();
    let all =
        |fits: fn(&str, &str) -> bool| asked.iter().all(|word| names.iter().flatten().any(|known| fits(word, known)));
    if all(|word, known| word == known) {
        Some(Fit::Words)
    } else if asked.iter().any(|word| word.len() >= 3) && all(|word, known| known.starts_with(word)) {
        Some(Fit::Prefixes)
    } else {
        all(|word, known| word == known || is_typo(word, known)).then_some(Fit::Misspelt)
    }
}

/// One edit at most, since a match is acted on: two would turn Australia into Austria.
fn is_typo(word: &str, known: &str) -> bool {
    word.len().max(known.len()) >= SHORTEST_MISSPELT
        && word.len().abs_diff(known.len()) <= 1
        && strsim::osa_distance(word, known) == 1
}

/// The items that fit best, all equally well.
pub(crate) fn best_fits<'a, T>(
    asked: &str,
    items: impl IntoIterator<Item = &'a T>,
    names: impl Fn(&'a T) -> Vec<&'a str>,
) -> Option<(Fit, Vec<&'a T>)> {
    let asked = Some(words(asked)).filter(|words| !words.is_empty())?;
    let listed: Vec<_> = items.into_iter().map(|item| (names(item), item)).collect();
    let whole = listed.iter().filter(|(names, _)| names.iter().any(|name| is_whole_name(&asked, name)));
    let whole: Vec<_> = whole.map(|(_, item)| *item).collect();
    if !whole.is_empty() {
        return Some((Fit::WholeName, whole));
    }
    let fits: Vec<_> = listed.iter().filter_map(|(names, item)| Some((partial_fit(&asked, names)?, *item))).collect();
    let best = fits.iter().map(|(fit, _)| *fit).min()?;
    Some((best, fits.into_iter().filter(|(fit, _)| *fit == best).map(|(_, item)| item).collect()))
}

/// Whether the first of two namesakes is so much better known, by some measure, that it is the one meant.
pub(crate) fn plainly_more(first: usize, second: usize) -> bool {
    first > 4 * second
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(asked: &str) -> Vec<&'static str> {
        let names = ["Austria", "Australia", "São Paulo", "Spa", "Spain", "Monza"];
        best_fits(asked, &names, |name| vec![*name])
            .map(|(_, found)| found.into_iter().copied().collect())
            .unwrap_or_default()
    }

    #[test]
    fn a_whole_name_beats_a_prefix() {
        assert_eq!(found("SPA"), ["Spa"]);
        assert_eq!(found("the saopaulo Grand-Prix"), ["São Paulo"]);
    }

    #[test]
    fn equal_fits_are_all_returned() {
        assert_eq!(found("austr"), ["Austria", "Australia"]);
        assert_eq!(found("Austrlia"), ["Austria", "Australia"]);
    }

    #[test]
    fn short_words_and_filler_match_nothing() {
        for asked in ["Monte", "Monz a x", "Manza", "Austin", "s", "grand prix", ""] {
            assert_eq!(found(asked), [""; 0], "{asked}");
        }
    }
}

//! Numbers as Spanish laws write them: "treinta y uno", "vigesimoprimera", "XIV", "quáter".

use mcp_common::text::fold;

const CARDINALS: &str = "uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince \
    dieciseis diecisiete dieciocho diecinueve veinte veintiuno veintidos veintitres veinticuatro veinticinco \
    veintiseis veintisiete veintiocho veintinueve";
const CARDINAL_TENS: &str = "- - treinta cuarenta cincuenta sesenta setenta ochenta noventa cien";
const CARDINAL_HUNDREDS: &str = "ciento doscientos trescientos cuatrocientos quinientos seiscientos setecientos \
    ochocientos novecientos mil";
/// Ordinals are listed without their last letter, which gives the gender.
const ORDINALS: &str = "primer segund tercer cuart quint sext septim octav noven decim undecim duodecim";
const ORDINAL_TENS: &str =
    "decim vigesim trigesim cuadragesim quincuagesim sexagesim septuagesim octogesim nonagesim centesim";
const ORDINAL_HUNDREDS: &str = "centesim ducentesim tricentesim";
const LATIN: &str = "bis ter quater quinquies sexies septies octies nonies";

/// One piece of a title, or of what was typed for one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Number(u32),
    /// "bis", "ter" and so on.
    Latin(String),
    Word(String),
}

impl std::fmt::Display for Token {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Latin(word) | Self::Word(word) => word.fmt(formatter),
        }
    }
}

/// The numbers and folded words of `text`. A number in several words is one token, unless punctuation parts them.
pub(super) fn tokens(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    for phrase in text.split(['.', ',', ')', ':', 'º', 'ª', '°']) {
        let folded = fold_keeping_enye(phrase);
        let words = crate::model::words::runs(&folded);
        let mut rest = &words[..];
        while let Some(word) = rest.first() {
            let (token, used) = match word.parse().ok().map(|number| (number, 1)).or_else(|| spelt_number(rest)) {
                Some((number, used)) => (Token::Number(number), used),
                _ if is_latin(word) => (Token::Latin(word.replace("novies", "nonies")), 1),
                _ => (Token::Word(word.replace("unica", "unico")), 1),
            };
            tokens.push(token);
            rest = &rest[used..];
        }
    }
    tokens
}

/// The letters n) and ñ) are different sections.
fn fold_keeping_enye(text: &str) -> String {
    text.split(['ñ', 'Ñ']).map(fold).collect::<Vec<_>>().join("ñ")
}

fn is_latin(word: &str) -> bool {
    position(LATIN, word).is_some() || ["novies", "decies", "vicies", "tricies"].iter().any(|end| word.ends_with(end))
}

/// The number that `words` begin with, and how many of them it takes.
fn spelt_number(words: &[&str]) -> Option<(u32, usize)> {
    let read = if ordinal(words.first()?).is_some() { ordinal } else { cardinal };
    let mut last = read(words.first()?)?;
    let (mut total, mut used) = (last, 1);
    loop {
        let at = used + usize::from(words.get(used) == Some(&"y"));
        let room = [1000, 100, 10].into_iter().find(|unit| last % unit == 0).unwrap_or(0);
        match words.get(at).and_then(|word| read(word)) {
            Some(next) if next < room => (total, last, used) = (total + next, next, at + 1),
            _ => return Some((total, used)),
        }
    }
}

fn cardinal(word: &str) -> Option<u32> {
    let tens = || position(CARDINAL_TENS, word).map(|tens| tens * 10);
    position(CARDINALS, word).or_else(tens).or_else(|| position(CARDINAL_HUNDREDS, word).map(|hundreds| hundreds * 100))
}

pub(super) fn ordinal(word: &str) -> Option<u32> {
    let stem = word.strip_suffix(['o', 'a']).unwrap_or(word);
    let unit = |stem: &str| position(ORDINALS, &stem.replace("setim", "septim").replace("non", "noven"));
    let compound = (1..).zip(ORDINAL_TENS.split(' ')).find_map(|(tens, name)| {
        let rest = stem.strip_prefix(name)?;
        // "Decimoctava" shares its "o" between both halves.
        let units = if rest.is_empty() { 0 } else { unit(rest).or_else(|| unit(rest.strip_prefix(['o', 'a'])?))? };
        Some(tens * 10 + units)
    });
    compound.or_else(|| unit(stem)).or_else(|| position(ORDINAL_HUNDREDS, stem).map(|hundreds| hundreds * 100))
}

/// The value of a folded Roman numeral below 90.
pub(super) fn roman(word: &str) -> Option<u32> {
    (0..).zip(["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx"]).find_map(|(tens, name)| {
        let rest = word.strip_prefix(name)?;
        let units = if rest.is_empty() { 0 } else { position("i ii iii iv v vi vii viii ix", rest)? };
        Some(tens * 10 + units)
    })
}

/// Counted from 1.
fn position(list: &str, word: &str) -> Option<u32> {
    // Most words are no number, and one search says so sooner than a split.
    if !list.contains(word) {
        return None;
    }
    (1..).zip(list.split(' ')).find(|(_, listed)| *listed == word).map(|(number, _)| number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_in_words_is_one_token() {
        for (text, number) in [
            ("primer", 1),
            ("Undécima", 11),
            ("decimoctava", 18),
            ("décimo octava", 18),
            ("vigesimoprimera", 21),
            ("veintidós", 22),
            ("treinta y uno", 31),
            ("quincuagésima novena", 59),
            ("centésima vigésima tercera", 123),
            ("ciento treinta y cinco", 135),
            ("mil novecientos dos", 1902),
            ("9.º", 9),
        ] {
            assert_eq!(tokens(text), [Token::Number(number)], "{text}");
        }
    }

    #[test]
    fn a_section_in_words_does_not_add_to_its_article() {
        for text in ["veinte.Uno", "vigésima uno", "20 uno"] {
            assert_eq!(tokens(text), [Token::Number(20), Token::Number(1)], "{text}");
        }
    }

    #[test]
    fn roman_numerals_are_read_strictly() {
        assert_eq!(["iv", "xix", "xl", "iiii", "a"].map(roman), [Some(4), Some(19), Some(40), None, None]);
    }
}

//! Writes the API's search grammar. A caller's text enters it only as escaped words and phrases.

use std::fmt::{self, Display};

use jiff::civil::Date;
use mcp_common::text::fold;
use mcp_common::{Error, Result};

use crate::model::words::{is_stop_word, spelt_out};

const RESERVED: &str = r#"+-=&|!(){}[]^"~*?:\/"#;
const MOST_TERMS: usize = 40;

/// Empty when it asks for nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Expression(String);

impl Expression {
    pub(crate) fn numbered(official_number: &str) -> Self {
        Self::exactly("numero_oficial", official_number)
    }

    pub(crate) fn signed_on(day: Date) -> Self {
        Self(format!("fecha_disposicion:[{0} TO {0}]", day.strftime("%Y%m%d")))
    }

    pub(super) fn exactly(field: &str, value: &str) -> Self {
        Self(format!("{field}:{}", quoted(value)))
    }

    pub(super) fn flag(field: &str, is_set: bool) -> Self {
        Self(format!("{field}:{}", if is_set { 'S' } else { 'N' }))
    }

    pub(crate) fn any_code<'a>(field: &str, codes: impl IntoIterator<Item = &'a str>) -> Self {
        Self::any(codes.into_iter().map(|code| Self(format!("{field}@codigo:{}", escaped(code)))))
    }

    pub(crate) fn any(options: impl IntoIterator<Item = Self>) -> Self {
        let options: Vec<String> = options.into_iter().map(|option| option.0).collect();
        Self(if options.len() > 1 { format!("({})", options.join(" OR ")) } else { options.concat() })
    }

    pub(crate) fn and(self, other: Self) -> Self {
        let parts: Vec<String> = [self.0, other.0].into_iter().filter(|part| !part.is_empty()).collect();
        Self(parts.join(" AND "))
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }
}

/// The words and quoted phrases of a caller's query, all of which must be found.
#[derive(Debug)]
pub(crate) struct Terms(Vec<String>);

impl Terms {
    pub(crate) fn parse(argument: &str, text: &str) -> Result<Self> {
        // The grammar has no escape for angle brackets, and lower case disarms AND, OR and NOT.
        let text = text.replace(['<', '>'], " ").replace(['«', '»', '“', '”'], "\"").to_lowercase();
        let pieces: Vec<&str> = text.split('"').collect();
        let mut terms = Vec::new();
        for (index, piece) in pieces.iter().enumerate() {
            let words = piece.split_whitespace();
            if index % 2 == 1 && index + 1 < pieces.len() {
                terms.push(words.collect::<Vec<_>>().join(" "));
            } else {
                let words = words.map(|word| word.trim_matches([',', '.', ';', '¿', '¡']));
                terms.extend(words.filter(|word| !is_stop_word(&fold(word)) && *word != "and").map(str::to_owned));
            }
        }
        terms.retain(|term| term.contains(char::is_alphanumeric));
        match terms.len() {
            0 => Err(Error::caller(format!("`{argument}` has no word to search for."))),
            1..=MOST_TERMS => Ok(Self(terms)),
            _ => Err(Error::caller(format!("`{argument}` has more than {MOST_TERMS} words."))),
        }
    }

    pub(crate) fn in_field(&self, field: &str) -> Expression {
        let terms: Vec<String> = self.0.iter().map(|term| written(term)).collect();
        Expression(format!("{field}:({})", terms.join(" AND ")))
    }
}

impl Display for Terms {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&mcp_common::text::list(self.0.iter().map(|term| format!("\"{term}\""))))
    }
}

fn written(term: &str) -> String {
    match spelt_out(term) {
        Some(long) => format!("({term} OR {})", quoted(long)),
        None if term.contains(' ') => quoted(term),
        None => escaped(term),
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn escaped(word: &str) -> String {
    word.chars().flat_map(|c| RESERVED.contains(c).then_some('\\').into_iter().chain([c])).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn title(text: &str) -> String {
        Terms::parse("query", text).unwrap().in_field("titulo").0
    }

    #[test]
    fn words_are_all_required_and_operators_are_words() {
        assert_eq!(title("Ley 30/1992, de «régimen  local»"), r#"titulo:(ley AND 30\/1992 AND "régimen local")"#);
        assert_eq!(title("x) OR texto:(b* \"c"), r"titulo:(x\) AND or AND texto\:\(b\* AND c)");
        assert_eq!(title("IVA"), r#"titulo:((iva OR "Impuesto sobre el Valor Añadido"))"#);
    }

    /// Reads `a AND "b c"` as the service would, and fails on any syntax but that.
    fn read_back(mut rest: &str) -> Vec<String> {
        let mut terms = Vec::new();
        loop {
            let is_phrase = rest.starts_with('"');
            let mut chars = rest[usize::from(is_phrase)..].chars();
            let mut term = String::new();
            loop {
                match chars.next() {
                    Some('\\') => term.push(chars.next().unwrap()),
                    Some('"') if is_phrase => break assert!(matches!(chars.next(), None | Some(' '))),
                    Some(' ') | None if !is_phrase => break,
                    Some(c) if is_phrase || !"+-=&|><!(){}[]^\"~*?:/".contains(c) => term.push(c),
                    other => panic!("{other:?} is syntax in {rest}"),
                }
            }
            assert!(!["AND", "OR", "NOT", "TO"].contains(&term.as_str()));
            terms.push(term);
            if chars.as_str().is_empty() {
                return terms;
            }
            rest = chars.as_str().strip_prefix("AND ").unwrap();
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_text_is_read_back_as_its_own_terms(text in r#"x([-+=&|><!(){}\[\]^"~*?:\\/ xñÁ7\t]| OR | NOT ){0,30}"#) {
            let terms = Terms::parse("query", &text).unwrap();
            let written = terms.in_field("titulo").0;
            let read = read_back(written.strip_prefix("titulo:(").unwrap().strip_suffix(')').unwrap());
            let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric() || c == 'á', "");
            prop_assert_eq!(letters(&read.concat()), letters(&text));
            prop_assert_eq!(read, terms.0);
        }
    }
}

//! The search grammar: words, "phrases", prefix*, OR, NOT and parentheses.

use std::fmt;
use std::iter::Peekable;
use std::vec::IntoIter;

use mcp_common::{Error, Result};

use crate::model::words::{is_stop_word, same_word, spelt_out, words};

const MAX_TOKENS: usize = 100;
const QUOTES: [char; 5] = ['"', '“', '”', '«', '»'];

/// A parsed search. It prints as it was understood, with every operator spelt out.
#[derive(Debug)]
pub(super) enum Query {
    Term(Term),
    All(Vec<Query>),
    Any(Vec<Query>),
    Not(Box<Query>),
}

/// Words that must follow each other: a phrase, or one typed word such as `463/2020`.
#[derive(Debug)]
pub(super) struct Term {
    typed: String,
    words: Vec<String>,
    is_quoted: bool,
    ends_in_prefix: bool,
}

#[derive(Debug)]
enum Token {
    Term(Term),
    Or,
    Not,
    Open,
    Close,
}

type Tokens = Peekable<IntoIter<Token>>;

impl Query {
    /// Reads the search given as the tool argument `argument`.
    pub(super) fn parse(argument: &str, text: &str) -> Result<Self> {
        read(text).map_err(|cause| {
            Error::caller(format!("`{argument}` {cause}. Example: ayudas (vivienda OR \"bono alquiler\") -corrección"))
        })
    }

    pub(super) fn matches(&self, text: &str) -> bool {
        self.matches_words(&words(text), &[])
    }

    /// A wanted word may also be in one of the `labels`. An excluded word counts only in `text`.
    pub(super) fn matches_labelled(&self, text: &str, labels: &[&str]) -> bool {
        let labels: Vec<_> = labels.iter().map(|label| words(label)).collect();
        self.matches_words(&words(text), &labels)
    }

    fn matches_words(&self, words: &[String], labels: &[Vec<String>]) -> bool {
        match self {
            Self::Term(term) => term.is_in(words) || labels.iter().any(|label| term.is_in(label)),
            Self::All(parts) => parts.iter().all(|part| part.matches_words(words, labels)),
            Self::Any(parts) => parts.iter().any(|part| part.matches_words(words, labels)),
            Self::Not(part) => !part.matches_words(words, &[]),
        }
    }

    /// The conditions that must all hold, when there are several.
    pub(super) fn conditions(&self) -> &[Self] {
        if let Self::All(parts) = self { parts } else { &[] }
    }

    pub(super) fn has_exclusion(&self) -> bool {
        match self {
            Self::Term(_) => false,
            Self::All(parts) | Self::Any(parts) => parts.iter().any(Self::has_exclusion),
            Self::Not(_) => true,
        }
    }

    fn is_stop_word(&self) -> bool {
        matches!(self, Self::Term(term) if !term.is_quoted && !term.ends_in_prefix
            && matches!(&term.words[..], [word] if is_stop_word(word)))
    }
}

impl Term {
    fn new(typed: &str, is_quoted: bool) -> Option<Self> {
        let (typed, words) = (typed.trim().to_owned(), words(typed));
        let ends_in_prefix = typed.ends_with('*');
        (!words.is_empty()).then_some(Self { typed, words, is_quoted, ends_in_prefix })
    }

    fn or_spelt_out(self) -> Query {
        let long = match &self.words[..] {
            [word] if !self.is_quoted => spelt_out(word).and_then(|long| Self::new(long, true)),
            _ => None,
        };
        one_or([Some(self), long].into_iter().flatten().map(Query::Term).collect(), Query::Any)
    }

    fn is_in(&self, text: &[String]) -> bool {
        let last = self.words.len() - 1;
        text.windows(self.words.len()).any(|window| {
            self.words.iter().zip(window).enumerate().all(|(at, (wanted, found))| {
                if self.ends_in_prefix && at == last {
                    found.starts_with(wanted)
                } else if self.is_quoted {
                    wanted == found
                } else {
                    same_word(wanted, found)
                }
            })
        })
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let nested = |part: &Self| match part {
            Self::All(_) | Self::Any(_) => format!("({part})"),
            Self::Term(_) | Self::Not(_) => part.to_string(),
        };
        let joined = |parts: &[Self], by| parts.iter().map(nested).collect::<Vec<_>>().join(by);
        match self {
            Self::Term(term) if term.is_quoted => write!(f, "«{}»", term.typed),
            Self::Term(term) => f.write_str(&term.typed),
            Self::All(parts) => f.write_str(&joined(parts, " AND ")),
            Self::Any(parts) => f.write_str(&joined(parts, " OR ")),
            Self::Not(part) => write!(f, "NOT {}", nested(part)),
        }
    }
}

fn read(text: &str) -> Result<Query, String> {
    let tokens = tokens(text)?;
    let length = |token: &Token| if let Token::Term(term) = token { term.words.len() } else { 1 };
    if tokens.iter().map(length).sum::<usize>() > MAX_TOKENS {
        return Err(format!("has more than {MAX_TOKENS} words and operators"));
    }
    let mut tokens = tokens.into_iter().peekable();
    let query = alternatives(&mut tokens)?;
    match tokens.next() {
        None => Ok(query),
        Some(_) => Err("closes a parenthesis that it never opened".into()),
    }
}

fn tokens(text: &str) -> Result<Vec<Token>, String> {
    if text.matches(QUOTES).count() % 2 == 1 {
        return Err("opens a quotation that it never closes".into());
    }
    let mut tokens = Vec::new();
    for (at, stretch) in text.split(QUOTES).enumerate() {
        if at % 2 == 1 {
            tokens.extend(Term::new(stretch, true).map(Token::Term));
            continue;
        }
        let spaced = stretch.replace('(', " ( ").replace(')', " ) ");
        // A dash negates only what it touches: "Madrid - Toledo" has no NOT.
        let negates_next = |word: &str| word == "-" && !stretch.contains("- ");
        for word in spaced.split_whitespace() {
            match word {
                "(" => tokens.push(Token::Open),
                ")" => tokens.push(Token::Close),
                // A capital O is left alone: it starts place names, as in O Grove.
                "OR" | "or" | "o" | "|" => tokens.push(Token::Or),
                "AND" | "and" => {}
                _ if word == "NOT" || negates_next(word) => tokens.push(Token::Not),
                _ => {
                    let Some(term) = Term::new(word.trim_start_matches('-'), false) else {
                        continue;
                    };
                    tokens.extend(word.starts_with('-').then_some(Token::Not));
                    tokens.push(Token::Term(term));
                }
            }
        }
    }
    Ok(tokens)
}

fn alternatives(tokens: &mut Tokens) -> Result<Query, String> {
    let mut parts = vec![conjunction(tokens)?];
    while tokens.next_if(|token| matches!(token, Token::Or)).is_some() {
        parts.push(conjunction(tokens)?);
    }
    Ok(one_or(parts, Query::Any))
}

fn conjunction(tokens: &mut Tokens) -> Result<Query, String> {
    let mut parts = vec![operand(tokens)?];
    while !matches!(tokens.peek(), None | Some(Token::Or | Token::Close)) {
        parts.push(operand(tokens)?);
    }
    if !parts.iter().all(Query::is_stop_word) {
        parts.retain(|part| !part.is_stop_word());
    }
    Ok(one_or(parts, Query::All))
}

fn operand(tokens: &mut Tokens) -> Result<Query, String> {
    match tokens.next() {
        Some(Token::Term(term)) => Ok(term.or_spelt_out()),
        Some(Token::Not) => Ok(Query::Not(Box::new(operand(tokens)?))),
        Some(Token::Open) => {
            let inner = alternatives(tokens)?;
            tokens.next().map(|_| inner).ok_or("opens a parenthesis that it never closes".into())
        }
        Some(Token::Or | Token::Close) | None => Err("lacks a word to search for, alone or beside an operator".into()),
    }
}

fn one_or(parts: Vec<Query>, several: fn(Vec<Query>) -> Query) -> Query {
    <[Query; 1]>::try_from(parts).map_or_else(several, |[only]| only)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TITLE: &str = "Real Decreto 12/2031, por el que se regulan las Ayudas al alquiler \
        de vivienda y la gestión administrativa del bono joven.";

    fn finds(query: &str) -> bool {
        read(query).unwrap().matches(TITLE)
    }

    #[test]
    fn all_words_are_needed_in_any_order_case_accent_or_number() {
        assert!(finds("GESTION viviendas ayuda"));
        assert!(finds("ayudas para el alquiler"));
        assert!(!finds("vivienda turística"));
    }

    #[test]
    fn a_word_is_whole_unless_it_ends_in_a_star() {
        assert!(!finds("IVA"));
        assert!(!finds("admin"));
        assert!(finds("admin*"));
    }

    #[test]
    fn a_phrase_or_a_number_keeps_its_order() {
        assert!(finds("\"alquiler de vivienda\"") && finds("«Bono Joven»") && finds("“gestion”"));
        assert!(!finds("\"vivienda de alquiler\"") && !finds("\"bonos joven\""));
        assert!(finds("decreto 12/2031"));
        assert!(!finds("2031/12") && !finds("2/2031"));
    }

    #[test]
    fn an_abbreviation_finds_what_it_stands_for() {
        assert!(finds("RD 12/2031") && finds("R.D. 12/2031"));
        assert!(!finds("RDL 12/2031") && !finds("\"RD\""));
        assert!(read("iva").unwrap().matches("Modelo 303 del Impuesto sobre el Valor Añadido."));
    }

    #[test]
    fn operators_combine() {
        assert!(finds("pesca OR vivienda") && finds("pesca o vivienda"));
        assert!(finds("ayudas AND (pesca OR vivienda)") && finds("ayudas - alquiler"));
        assert!(!finds("pesca OR caza") && !finds("\"pesca OR vivienda\""));
        assert!(!finds("ayudas -alquiler") && !finds("ayudas -\"bono joven\""));
        assert!(finds("ayudas NOT pesca"));
    }

    #[test]
    fn it_prints_as_understood() {
        let understood = |text| read(text).unwrap().to_string();
        assert_eq!(understood("salario mínimo or sueldo"), "(salario AND mínimo) OR sueldo");
        assert_eq!(understood("\"ley de caza\" -(a OR b)"), "«ley de caza» AND NOT (a OR b)");
        assert_eq!(understood("puerto de O Grove"), "puerto AND O AND Grove");
    }

    #[test]
    fn a_broken_query_is_refused_with_its_cause() {
        for (text, cause) in [
            ("\"bono joven", "quotation"),
            ("(a OR b", "never closes"),
            ("a) b", "never opened"),
            ("vivienda OR", "lacks a word"),
            ("¿?", "lacks a word"),
            (&"(".repeat(50_000), "more than 100"),
        ] {
            assert!(read(text).unwrap_err().contains(cause), "{cause}");
        }
    }
}

//! The `article` argument, as people write it.

use std::sync::LazyLock;

use mcp_common::text::words;
use mcp_common::{Error, Result};
use regex::Regex;

use super::label::{Kind, Label, kind_named};
use super::numerals::{Token, ordinal, tokens};
use super::prose::{Pattern, pattern};

const SECTION_WORDS: &str = "apartado apdo aptdo apart ap letra numero num punto regla ordinal section paragraph";
/// What a resolution's numbered items are called, which are titled by their number alone.
const ITEM_WORDS: &str = "apartado apdo aptdo apart ap numero num punto ordinal paragraph";
/// What some norms have in place of articles.
const UNIT_WORDS: &str = "regla norma clausula base instruccion";
const FILLERS: &str = "de del la el en provision";
const ANNEXED_WORDS: &str = "texto refundido reglamento estatuto estatutos codigo";
const ENACTING_WORDS: &str = "real decreto legislativo rd rdleg orden";

/// The dot of "1.902", and the ending of "2da", "3ra" or "1o".
static THOUSANDS: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"^(\D*[12])\.(\d{3})\b").ok());
static ENDING: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?i)(\d)(?:er|[rdtmvn][oa]|st|nd|rd|th)\b").ok());
static FEMININE: Pattern = pattern!(r"^\d+\.?ª");

/// A decree and the text that it approves each number their own provisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Enacting,
    Annexed,
}

/// A place in a norm, not yet looked for.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub(super) typed: String,
    pub(super) label: Label,
    pub(super) part: Option<Part>,
    /// A bare number that is no article's: "Primera", "apartado tercero".
    pub(super) is_no_article: bool,
}

impl Place {
    pub(crate) fn parse(article: &str) -> Result<Self> {
        // Lists name a block whose title repeats as "Artículo 1 (#a1-2)".
        let listed = article.split_once("(#").and_then(|(_, rest)| rest.split_once(')'));
        let typed = listed.map_or(article.to_owned(), |(id, section)| format!("#{id}{section}")).trim().to_owned();
        let mut text = typed.clone();
        for (pattern, kept) in [(&THOUSANDS, "$1$2"), (&ENDING, "$1.")] {
            text = pattern.as_ref().map_or(text.clone(), |pattern| pattern.replace_all(&text, kept).into_owned());
        }
        let mut all = tokens(&text);
        if all.is_empty() {
            return Err(Error::caller("`article` is empty. Write it as 9, 48.4, 31 bis, DT 2ª, anexo I or preámbulo."));
        }
        let part = take_part(&mut all);
        let mut ordered = widest_first(&all);
        let is_item = ordered.len() > 1 && ordered[0].is_among(ITEM_WORDS);
        if is_item || ordered.len() > 1 && ordered[0].is_among("section") {
            ordered.remove(0);
        }
        let mut label = Label::of(&ordered);
        let is_feminine = words(&typed).first().is_some_and(|word| word.ends_with('a') && ordinal(word).is_some())
            || FEMININE.is_in(&typed);
        let is_no_article = label.kind == Kind::Article && !label.is_named && (is_item || is_feminine);
        if label.kind != Kind::Other {
            label.tokens.retain(|token| !is_padding(token));
        }
        // "DT 2a" on a keyboard with no "ª".
        if label.is_provision() && text.ends_with(['a', 'A']) && text[..text.len() - 1].ends_with(char::is_numeric) {
            label.tokens.pop();
        }
        Ok(Self { typed, label, part, is_no_article })
    }

    pub(crate) fn typed(&self) -> &str {
        &self.typed
    }

    /// "9 y 10".
    pub(super) fn is_several(&self) -> bool {
        let is_another = |pair: &[Token]| pair[0].is_among("y") && matches!(pair[1], Token::Number(_));
        self.label.kind != Kind::Other && self.label.tokens.windows(2).any(is_another)
    }

    /// The id in "#a1-2", which is how one of several blocks with the same title is named.
    pub(crate) fn block_id(&self) -> Option<&str> {
        self.typed.strip_prefix('#')
    }
}

/// A word that says nothing of which section is meant.
pub(super) fn is_padding(token: &Token) -> bool {
    token.is_among(SECTION_WORDS) || token.is_among(FILLERS)
}

/// Takes "del reglamento" or "del real decreto" off the end.
fn take_part(all: &mut Vec<Token>) -> Option<Part> {
    let part_of = |token: &Token| match token {
        _ if token.is_among(ENACTING_WORDS) => Some(Part::Enacting),
        _ => token.is_among(ANNEXED_WORDS).then_some(Part::Annexed),
    };
    let tail = all.iter().rev().take_while(|token| part_of(token).is_some() || token.is_among(FILLERS)).count();
    let start = Some(all.len() - tail).filter(|start| *start > 0)?;
    let part = all[start..].iter().find_map(part_of)?;
    all.truncate(start);
    Some(part)
}

/// Turns "letra b) del apartado 2 del artículo 9" round.
fn widest_first(all: &[Token]) -> Vec<Token> {
    if !all.first().is_some_and(|first| first.is_among(SECTION_WORDS)) {
        return all.to_vec();
    }
    let kind = all.iter().position(|token| kind_named(&token.to_string(), false).is_some());
    let widest = || all.iter().rposition(|token| token.is_among(UNIT_WORDS));
    let last_of = || all.windows(2).rposition(|pair| pair[0].is_among("del") && pair[1].is_among(ITEM_WORDS));
    let Some(kind) = kind.or_else(widest).or_else(|| Some(last_of()? + 1)) else { return all.to_vec() };
    let sections = all[..kind].split(|token| token.is_among(SECTION_WORDS)).rev().flatten();
    all[kind..]
        .iter()
        .chain(sections.filter(|token| !token.is_among("disposicion") && !token.is_among(FILLERS)))
        .cloned()
        .collect()
}

//! The `article` argument, as people write it.

use std::sync::LazyLock;

use mcp_common::{Error, Result};
use regex::Regex;

use super::label::{Kind, Label, kind_named};
use super::numerals::{Token, tokens};

const SECTION_WORDS: &str = "apartado apdo aptdo apart ap letra numero num punto regla ordinal section paragraph";
const FILLERS: &str = "de del la el en provision";
const ANNEXED_WORDS: &str = "texto refundido reglamento estatuto estatutos codigo";
const ENACTING_WORDS: &str = "real decreto legislativo rd rdleg orden";

/// The dot of "1.902", and the ending of "2da", "3ra" or "1o".
static THOUSANDS: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"^(\D*[12])\.(\d{3})\b").ok());
static ENDING: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?i)(\d)(?:er|[rdtmvn][oa]|st|nd|rd|th)\b").ok());

/// A decree and the text that it approves each number their own provisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Enacting,
    Annexed,
}

/// A place in a norm, not yet looked for.
#[derive(Clone, Debug)]
pub(in crate::boe) struct Place {
    pub(super) typed: String,
    pub(super) label: Label,
    pub(super) part: Option<Part>,
}

impl Place {
    pub(in crate::boe) fn parse(article: &str) -> Result<Self> {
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
        let mut label = Label::of(&widest_first(&all));
        if label.kind != Kind::Other {
            label.tokens.retain(|token| !token.is_among(SECTION_WORDS) && !token.is_among(FILLERS));
        }
        if label.tokens.windows(2).any(|pair| pair[0].is_among("y") && matches!(pair[1], Token::Number(_)))
            && label.kind != Kind::Other
        {
            return Err(Error::caller(format!("`article`: \"{typed}\" is several. Ask for one place at a time.")));
        }
        // "DT 2a" on a keyboard with no "ª".
        if label.is_provision() && text.ends_with(['a', 'A']) && text[..text.len() - 1].ends_with(char::is_numeric) {
            label.tokens.pop();
        }
        Ok(Self { typed, label, part })
    }

    /// The id in "#a1-2", which is how one of several blocks with the same title is named.
    pub(super) fn block_id(&self) -> Option<&str> {
        self.typed.strip_prefix('#')
    }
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
    let Some(kind) = all.iter().position(|token| kind_named(&token.to_string(), false).is_some()) else {
        return all[1..].to_vec();
    };
    let sections = all[..kind].split(|token| token.is_among(SECTION_WORDS)).rev().flatten();
    all[kind..].iter().chain(sections.filter(|token| !token.is_among("disposicion"))).cloned().collect()
}
